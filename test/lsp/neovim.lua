-- Uses a spec as a person would, after the manual's set-up lines, and writes what it has seen to seen.json.
local seen = {}

local function wait(what, find)
  assert(vim.wait(100000, function() return find() and true or false end, 20), "gave up waiting for " .. what)
  return find()
end
local function text() return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n") .. "\n" end
local function goto_text(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern) > 0, pattern)
end
local function changed() vim.cmd("doautocmd TextChanged") end

local ok, failure = pcall(function()
  vim.cmd("edit specs/loop.ts")
  seen.lens = wait("lenses", function() return vim.lsp.codelens.get(0)[2] end).command.title

  vim.cmd([[%s/write: "review"/write: "reviw"/]])
  changed()
  local found = wait("a diagnostic", function() return vim.diagnostic.get(0)[1] end)
  seen.diagnostic = { found.code, vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col) }
  wait("the lenses to go", function() return #vim.lsp.codelens.get(0) == 0 end)

  goto_text("reviw")
  vim.ui.select = function(items, _, choose) choose(items[1]) end
  vim.lsp.buf.code_action()
  wait("the fix", function() return #vim.diagnostic.get(0) == 0 end)
  seen.fixed = text()

  goto_text([[write: "\zsreview]])
  vim.lsp.buf.hover()
  local float = wait("a hover", function() return vim.api.nvim_list_wins()[2] end)
  seen.hover = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(float), 0, -1, true)
  vim.api.nvim_win_close(float, true)

  local line = vim.fn.line(".")
  vim.lsp.buf.definition()
  wait("the definition", function() return vim.fn.line(".") ~= line end)
  seen.definition = vim.fn.getline(".")

  vim.lsp.buf.rename("judge")
  wait("the rename", function() return text():find("judge") end)
  seen.renamed = text()
end)

seen.failure = not ok and failure or nil
vim.fn.writefile({ vim.fn.json_encode(seen) }, "seen.json")
vim.cmd("qall!")
