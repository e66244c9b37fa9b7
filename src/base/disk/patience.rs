//! On Windows a virus scanner or an indexer holds a new file open for a moment, and meanwhile it
//! can be neither replaced nor removed.

use std::io;
use std::thread::sleep;
use std::time::Duration;

/// Access denied, a sharing violation and a lock violation.
const BUSY: [i32; 3] = [5, 32, 33];
/// Pauses double from one millisecond, so they add up to twice this.
const LONGEST_PAUSE: Duration = Duration::from_millis(1024);

pub fn despite_scanners(action: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    repeat_while_busy(if cfg!(windows) { &BUSY } else { &[] }, action)
}

fn repeat_while_busy(busy: &[i32], mut action: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    let mut pause = Duration::from_millis(1);
    loop {
        let outcome = action();
        let code = outcome.as_ref().err().and_then(io::Error::raw_os_error);
        if pause > LONGEST_PAUSE || !code.is_some_and(|code| busy.contains(&code)) {
            return outcome;
        }
        sleep(pause);
        pause *= 2;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The outcome, and the number of tries, when the first three fail with this code.
    fn after_failures(code: i32) -> (bool, usize) {
        let mut tries = 0;
        let outcome = repeat_while_busy(&BUSY, || {
            tries += 1;
            if tries > 3 {
                Ok(())
            } else {
                Err(io::Error::from_raw_os_error(code))
            }
        });
        (outcome.is_ok(), tries)
    }

    #[test]
    fn only_a_busy_file_is_tried_again() {
        assert_eq!(after_failures(32), (true, 4));
        assert_eq!(after_failures(2), (false, 1));
    }
}
