'use strict';
// In a terminal, jest sets this for its workers, and the commands under test would inherit it.
delete process.env.FORCE_COLOR;

// Now and then Wine fails to start a process, whichever it is.
if (process.env.UNDER_WINE) jest.retryTimes(2);
