//! `hlslc lsp` in a real editor, set up by the very lines of the manual.

use std::path::Path;
use std::process::Command;

use crate::folder;

const MANUAL: &str = include_str!("../../../../docs/editors.md");

const HEADER: &str = "cbuffer Frame { float time; float4 tint; };\n";
/// The accent and the sign make bytes, UTF-16 units and characters all differ.
const SHADER: &str = "\
#include <frame.hlsli>
float4 draw() : SV_Target { /* é😀 */ return tnit * SCALE; }
";

/// Uses only the editor's own commands, and prints what a user would then see.
const SESSION: &str = r#"
local function await(what, has_happened) assert(vim.wait(120000, has_happened, 10), 'no ' .. what) end
local function say(text) io.stdout:write(text, '\n') end
local function errors(buffer) return vim.diagnostic.get(buffer, { severity = vim.diagnostic.severity.ERROR }) end
local function changed(what, action)
  local before = vim.b.changedtick
  action()
  await(what, function() return vim.b.changedtick ~= before end)
end

vim.cmd.edit('main.hlsl')
local shader = vim.api.nvim_get_current_buf()
await('error', function() return #errors(shader) > 0 end)
local problem = errors(shader)[1]
say('marked: ' .. vim.api.nvim_buf_get_text(0, problem.lnum, problem.col, problem.end_lnum, problem.end_col, {})[1])

vim.fn.search('tnit')
changed('fix', function() vim.lsp.buf.code_action({ apply = true }) end)
await('end to the error', function() return #errors(shader) == 0 end)

vim.lsp.buf.hover()
await('hover', function() return vim.b.lsp_floating_preview end)
local hover = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview), 0, -1, true)
say('hover: ' .. table.concat(hover, ' '))

changed('rename', function() vim.lsp.buf.rename('glow') end)
say('renamed: ' .. vim.fn.getline(2))

vim.lsp.buf.definition()
await('jump', function() return vim.api.nvim_get_current_buf() ~= shader end)
say('jumped: ' .. vim.fn.expand('%:t') .. ' ' .. vim.fn.expand('<cword>'))

vim.cmd('normal! ciwgone')
await('error from the unsaved header', function() return #errors(shader) > 0 end)
say('then: ' .. errors(shader)[1].message)
"#;

#[test]
fn neovim_shows_fixes_renames_and_follows() {
    let set_up = MANUAL.split_once("```lua").and_then(|(_, rest)| rest.split_once("```")).unwrap().0;
    let files = [
        ("init.lua", set_up),
        ("session.lua", SESSION),
        ("shaders.cfg", "main.hlsl -T ps -E draw -I include -D SCALE=2"),
        ("main.hlsl", SHADER),
        ("include/frame.hlsli", HEADER),
    ];
    let folder = folder("neovim", &files);
    let judges = std::env::var_os("HLSLC_JUDGES").expect("run this with `cargo xtask test`");
    let mut editor = Command::new(Path::new(&judges).join("neovim/bin/nvim"));
    editor.args(["--headless", "-n", "-i", "NONE", "-u", "init.lua", "-l", "session.lua"]).current_dir(&folder);
    editor.env_clear().env("HOME", &folder).env("PATH", Path::new(env!("CARGO_BIN_EXE_hlslc")).with_file_name(""));
    let output = editor.output().unwrap();
    let seen = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{seen}{}", String::from_utf8_lossy(&output.stderr));
    for expected in [
        "marked: tnit\n",
        "float4 tint",
        "offset 16 (`c1.x`), size 16, padding 0",
        "renamed: float4 draw() : SV_Target { /* é😀 */ return glow * SCALE; }\n",
        "jumped: frame.hlsli glow\n",
        "then: use of undeclared identifier 'glow'",
    ] {
        assert!(seen.contains(expected), "{expected:?} is not in:\n{seen}");
    }
}
