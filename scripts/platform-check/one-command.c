/* Installed as sh.exe, since MSYS2's hangs under Wine 8. A local `git clone` runs
   sh -c "git-upload-pack '/C:/path'", and this starts that one command. It is no shell. */
#include <windows.h>
#include <wchar.h>

enum { NOT_STARTED = 127 };

/* Rewrites '/C:/path' as "C:/path". */
static void quote_for_windows(wchar_t *command) {
  for (wchar_t *quote = wcschr(command, L'\''); quote; quote = wcschr(quote + 1, L'\'')) {
    *quote = L'"';
    if (quote[1] == L'/' && quote[2] != 0 && quote[3] == L':') wmemmove(quote + 1, quote + 2, wcslen(quote + 1));
  }
}

int wmain(int count, wchar_t **words) {
  if (count < 3 || wcscmp(words[1], L"-c") != 0) return NOT_STARTED;
  quote_for_windows(words[2]);

  STARTUPINFOW streams = {.cb = sizeof streams, .dwFlags = STARTF_USESTDHANDLES};
  streams.hStdInput = GetStdHandle(STD_INPUT_HANDLE);
  streams.hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE);
  streams.hStdError = GetStdHandle(STD_ERROR_HANDLE);
  PROCESS_INFORMATION process;
  if (!CreateProcessW(NULL, words[2], NULL, NULL, TRUE, 0, NULL, NULL, &streams, &process)) return NOT_STARTED;

  DWORD status = NOT_STARTED;
  WaitForSingleObject(process.hProcess, INFINITE);
  GetExitCodeProcess(process.hProcess, &status);
  return (int)status;
}
