// Shared by the page and the frame.

/** Such as "Ctrl+s" or "Shift+F8". The Command key counts as Ctrl. */
const keyName = ({ ctrlKey, metaKey, altKey, shiftKey, key = "" }) =>
  [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && "Shift", key.length === 1 ? key.toLowerCase() : key]
    .filter(Boolean).join("+");
