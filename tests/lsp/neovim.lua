-- Edits k.cl as a user would, and prints what Neovim then has.
local function wait_for(what, condition)
  assert(vim.wait(120000, condition, 20), 'there was no ' .. what)
end

local function edit()
  vim.cmd('edit k.cl')
  wait_for('diagnostic', function() return #vim.diagnostic.get(0) > 0 end)
  local error = vim.diagnostic.get(0)[1]
  io.write(string.format('diagnostic %d:%d %s\n', error.lnum, error.col, error.message))

  vim.api.nvim_win_set_cursor(0, { error.lnum + 1, error.end_col })
  local replies = vim.lsp.buf_request_sync(0, 'textDocument/completion',
    vim.lsp.util.make_position_params(0, 'utf-16'), 120000)
  for _, item in ipairs(select(2, next(replies)).result.items) do
    io.write('completion ', item.label, '\n')
  end

  vim.api.nvim_buf_set_text(0, error.lnum, error.end_col, error.lnum, error.end_col, { 'al_id(0)' })
  wait_for('end to the diagnostic', function() return #vim.diagnostic.get(0) == 0 end)
  io.write('mended\n')
end

local ok, why = pcall(edit)
io.write(why or '')
vim.cmd(ok and 'quitall!' or 'cquit!')
