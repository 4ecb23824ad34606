#include "ir/elf/read.h"

#include <algorithm>
#include <llvm/BinaryFormat/ELF.h>
#include <llvm/Object/COFF.h>

using llvm::object::COFFObjectFile;
using llvm::object::COFFSymbolRef;

namespace
{

/* COFF gives no sizes, so at first a function has the rest of its section. */
void find_bytes(const COFFObjectFile &coff, const COFFSymbolRef &from, elf_symbol *symbol)
{
    const auto section = llvm::expectedToOptional(coff.getSection(from.getSectionNumber()));
    llvm::ArrayRef<uint8_t> contents;
    if (!section || !*section || llvm::errorToBool(coff.getSectionContents(*section, contents)) ||
        from.getValue() >= contents.size())
        return;
    symbol->address = uint64_t{(*section)->VirtualAddress} + from.getValue();
    symbol->bytes = contents.data() + from.getValue();
    symbol->size = contents.size() - from.getValue();
}

void end_each_at_the_next(elf_symbol *begin, elf_symbol *end)
{
    std::stable_sort(
        begin, end, [](const elf_symbol &a, const elf_symbol &b) { return a.address < b.address; });
    for (elf_symbol *symbol = begin; symbol + 1 < end; symbol++)
        symbol->size = std::min(symbol->size, symbol[1].address - symbol->address);
}

} // namespace

const char *coff_read(const void *bytes, size_t size, struct arena *arena, struct elf_file *file)
{
    *file = {};
    const llvm::MemoryBufferRef buffer({static_cast<const char *>(bytes), size}, "");
    const auto opened = llvm::expectedToOptional(COFFObjectFile::create(buffer));
    if (!opened)
        return "its headers are damaged";
    const COFFObjectFile &coff = **opened;
    if (coff.getMachine() == llvm::COFF::IMAGE_FILE_MACHINE_AMD64)
        file->header.machine = llvm::ELF::EM_X86_64;

    elf_symbol *symbols = ARENA_NEW(arena, elf_symbol, size_t{coff.getNumberOfSymbols()} + 1);
    unsigned count = 0;
    symbols[count++].name = "";
    for (uint32_t i = 0; i < coff.getNumberOfSymbols(); i++) {
        const auto from = llvm::expectedToOptional(coff.getSymbol(i));
        const auto name = from ? llvm::expectedToOptional(coff.getSymbolName(*from)) : std::nullopt;
        if (!from || !name)
            return "a symbol is damaged";
        i += from->getNumberOfAuxSymbols();
        elf_symbol *symbol = &symbols[count++];
        symbol->name = arena_strdup(arena, name->str().c_str());
        symbol->is_function = from->getComplexType() == llvm::COFF::IMAGE_SYM_DTYPE_FUNCTION;
        symbol->section = from->isWeakExternal() ? 1 : unsigned(from->getSectionNumber());
        if (!from->isExternal() && !from->isWeakExternal())
            symbol->other = llvm::ELF::STV_HIDDEN;
        if (symbol->is_function && coff.getPE32PlusHeader())
            find_bytes(coff, *from, symbol);
    }
    if (coff.getPE32PlusHeader())
        end_each_at_the_next(symbols + 1, symbols + count);
    file->symbols = {symbols, count};
    return nullptr;
}
