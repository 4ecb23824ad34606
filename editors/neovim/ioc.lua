-- OpenCL C through ioc-lsp, in Neovim 0.7 and later. Copy this to ~/.config/nvim/plugin/.
local config = {
  name = 'ioc-lsp',
  cmd = { 'ioc-lsp' },
  root_dir = vim.fn.getcwd(),
  settings = { ioc = { device = '', arch = '', buildOptions = '' } },
}
local client

vim.api.nvim_create_autocmd({ 'BufRead', 'BufNewFile' }, {
  pattern = { '*.cl', '*.clh', '*.clcpp' },
  command = 'setlocal filetype=opencl syntax=c',
})
vim.api.nvim_create_autocmd('FileType', {
  pattern = 'opencl',
  callback = function()
    if vim.lsp.start then
      vim.lsp.start(config)
    else
      client = client or vim.lsp.start_client(config)
      vim.lsp.buf_attach_client(0, client)
    end
    vim.bo.omnifunc = 'v:lua.vim.lsp.omnifunc'
    vim.keymap.set('n', 'K', vim.lsp.buf.hover, { buffer = true })
    vim.keymap.set('n', 'gd', vim.lsp.buf.definition, { buffer = true })
    vim.keymap.set('i', '<C-s>', vim.lsp.buf.signature_help, { buffer = true })
  end,
})
