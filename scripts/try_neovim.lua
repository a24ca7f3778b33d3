-- Tries `workflow-lint server` in the real Neovim, 0.11 or later, with the set-up that the manual gives.
--
--     PATH="$PWD/target/debug:$PATH" nvim --clean -l scripts/try_neovim.lua

local PRIMARY, TWIN, RULE = '.claude/agents/prüfer.md', 'prompts/短い 版.md', '.claude/rules/paths.md'

---@param path string
---@param text string
local function write(path, text)
  vim.fn.mkdir(vim.fs.dirname(path), 'p')
  vim.fn.writefile(vim.split(text, '\n'), path, 'b')
end

---@param what string
---@param holds fun(): boolean
local function await(what, holds)
  assert(vim.wait(10000, holds, 20), 'FAILED: ' .. what)
  print('ok: ' .. what .. '\n')
end

---@param path string
---@return vim.Diagnostic[]
local function diagnostics(path)
  return vim.diagnostic.get(vim.fn.bufadd(path))
end

---@param path string
---@return string
local function text_of(path)
  return table.concat(vim.api.nvim_buf_get_lines(vim.fn.bufadd(path), 0, -1, false), '\n')
end

---@param words string[]
local function run(words)
  local done = vim.system(words):wait()
  assert(done.code == 0, done.stderr)
end

-- The root is reached through a link, as /tmp is on macOS.
local real, root = vim.fn.tempname(), vim.fn.tempname()
vim.fn.mkdir(real, 'p')
assert(vim.uv.fs_symlink(real, root))
vim.fn.chdir(root)
write('.claude/rubric.toml', ("version = 2\n[[twins]]\nname = 'review'\nmode = 'paraphrase'\nprimary = '%s'\ntwin = '%s'\n"):format(PRIMARY, TWIN))
write(PRIMARY, '---\nname: checker\ndescription: Checks.\n---\n## Step 1: Größe\n\n🚀 差分: always read the diff, then go to Step 2.\n\n## Step 2: Keys\n\nA key is Critical.\n')
write(TWIN, '## Step 1: Größe\r\n\r\nRead the diff every time.\r\n\r\n## Step 2: Keys\r\n\r\nCritical: a key.\r\n')
write(RULE, '---\npaths: ["📁/**", "./src/**"]\n---\nBe brief.\n')
run({ 'rubric-sync', 'init' })

vim.lsp.config('rubric', {
  cmd = { 'workflow-lint', 'server' },
  filetypes = { 'markdown', 'toml', 'json' },
  root_markers = { '.claude', '.git' },
})
vim.lsp.enable('rubric')

vim.cmd.edit(PRIMARY)
await('the server starts', function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
vim.cmd('7s/read/study/')
await('unsaved drift shows in the twin that is not open', function() return #diagnostics(TWIN) == 1 and #diagnostics(PRIMARY) == 1 end)
local mark = diagnostics(PRIMARY)[1]
await('the changed word is marked', function() return vim.fn.getline(7):sub(mark.col + 1, mark.end_col) == 'study' end)

vim.fn.search('study')
vim.lsp.buf.code_action({ apply = true })
await('"the same" settles it', function() return #diagnostics(TWIN) == 0 end)
vim.cmd.write()
run({ 'rubric-sync', '--check' })

vim.fn.search('Step 2\\.')
vim.lsp.buf.definition()
await('a citation leads to its heading', function() return vim.fn.line('.') == 9 end)
vim.lsp.buf.rename('Step 3: 鍵')
await('a rename reaches the twin and the citation', function()
  return text_of(TWIN):find('## Step 3: 鍵') ~= nil and text_of(PRIMARY):find('go to Step 3%.') ~= nil
end)
vim.cmd.wall()
run({ 'rubric-sync', '--check' })
await('the twin keeps its CRLF', function() return vim.fn.readblob(TWIN):find('鍵\r\n') ~= nil end)

vim.fn.cursor(11, 1)
vim.lsp.buf.definition()
await('other text leads to its counterpart', function() return vim.fn.bufnr() == vim.fn.bufnr(TWIN) and vim.fn.line('.') == 5 end)

vim.cmd.edit(RULE)
await('a rule has its finding', function() return #diagnostics(RULE) == 1 and #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
vim.fn.cursor(2, 1)
vim.lsp.buf.code_action({ apply = true })
await('a quick fix is made', function() return vim.fn.getline(2) == 'paths: ["📁/**", "src/**"]' and #diagnostics(RULE) == 0 end)
