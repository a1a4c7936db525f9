// RUN: rm -rf %t && mkdir %t && cd %t && cp %s app.c
// RUN: echo '[{"directory": "%t", "file": "app.c", "arguments": ["clang-%{llvm}", "-Wall", "-c", "app.c",' \
// RUN:   '"-fplugin=%{build}/stencil.so", "-fplugin-arg-stencil-functions=*"]}]' >compile_commands.json

// RUN: echo 'Checks: bugprone-integer-division' >.clang-tidy
// RUN: grep '^ExtraArgs' %{root}/docs/installing.md >>.clang-tidy
// RUN: for version in 14 %{llvm}; do clang-tidy-$version app.c 2>&1 \
// RUN:   | FileCheck %s --check-prefix=TIDY --implicit-check-not={error,pragma} || exit; done

// DEFINE: %{editor} = printf '{"jsonrpc": "2.0", %%s}\n---\n' \
// DEFINE:   '"id": 0, "method": "initialize", "params": {"capabilities": {}}' \
// DEFINE:   '"method": "textDocument/didOpen", "params": {"textDocument": {"uri": "file://%t/app.c", \
// DEFINE:     "languageId": "c", "text": "void f(void) {\n#pragma stencil\n{}\n}"}}' \
// DEFINE:   '"id": 1, "method": "shutdown"' '"method": "exit"' \
// DEFINE:   | clangd-14 --input-style=delimited --sync --background-index=false --log=error
// RUN: echo 'Checks: bugprone-integer-division' >.clang-tidy
// RUN: %{editor} | grep -F 'nknown pragma ignored'
// RUN: grep '^CompileFlags' %{root}/docs/installing.md >.clangd
// RUN: %{editor} | grep -F '"diagnostics":[]'
void halve(int n, float *a) {
#pragma stencil
  for (int i = 0; i < n; i++)
    // TIDY: app.c:[[@LINE+1]]:{{.*}} [bugprone-integer-division]
    a[i] = 1.5f * (i / 2);
}
