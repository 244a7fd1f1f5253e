//! Takes the input from a reader that has been held up, and gives it to a new one.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use crate::Route;

/// A reader is relieved after one to two of these.
const TICK: Duration = Duration::from_millis(5);

pub(super) struct Relief<Input> {
    desk: Mutex<Desk<Input>>,
    wake: Condvar,
}

struct Desk<Input> {
    /// The input while its reader is busy, and the route that it is busy with.
    left: Option<(Input, Option<Arc<Route>>)>,
    /// Counts the times that the input was left here.
    turn: u64,
    dismissed: bool,
}

impl<Input> Default for Relief<Input> {
    fn default() -> Self {
        Self {
            desk: Mutex::new(Desk {
                left: None,
                turn: 0,
                dismissed: false,
            }),
            wake: Condvar::new(),
        }
    }
}

impl<Input> Relief<Input> {
    /// Does `work` that may block. Gives the input back, unless it went to another reader meanwhile.
    pub fn cover(
        &self,
        input: Input,
        route: Option<Arc<Route>>,
        work: impl FnOnce(),
    ) -> Option<Input> {
        let turn = {
            let mut desk = self.desk.lock();
            desk.left = Some((input, route));
            desk.turn += 1;
            desk.turn
        };
        self.wake.notify_one();
        work();
        let mut desk = self.desk.lock();
        if desk.turn == turn {
            desk.left.take().map(|(input, _)| input)
        } else {
            None
        }
    }

    /// Watches until dismissed.
    pub fn stand_by(&self, start_reader: impl Fn(Input) -> io::Result<()>) {
        let mut last_turn = 0;
        loop {
            let mut desk = self.desk.lock();
            if desk.dismissed {
                return;
            } else if desk.turn != last_turn {
                last_turn = desk.turn;
            } else if let Some((input, route)) = desk.left.take() {
                // Its next calls would hold the new reader too.
                route.inspect(|route| route.pace.slow_down());
                if let Err(error) = start_reader(input) {
                    return crate::log::error(&format_args!(
                        "cannot start a thread to read standard input: {error}"
                    ));
                }
            } else {
                self.wake.wait(&mut desk);
                continue;
            }
            drop(desk);
            std::thread::sleep(TICK);
        }
    }

    pub fn dismiss(&self) {
        self.desk.lock().dismissed = true;
        self.wake.notify_one();
    }
}
