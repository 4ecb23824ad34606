/* The architecture of a GPU, from its numbers on the PCI bus. */
#ifndef IOC_TARGETS_PCI_H
#define IOC_TARGETS_PCI_H

/* Returns a name that `-arch` takes, or NULL. AMD's driver tells the architecture itself. */
const char *pci_gpu_arch(unsigned long vendor, unsigned long device);

#endif
