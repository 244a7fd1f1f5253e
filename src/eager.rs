//! Starts a future on the calling thread. Handing it to another costs more than most calls do.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};

use parking_lot::Mutex;

/// Polls `future` once. If it must wait, `resume` gets it when it is first woken, on the waking thread,
/// so that no thread is woken only to find it waiting.
pub(crate) fn start<F: Future + Unpin + Send + 'static>(
    mut future: F,
    resume: impl FnOnce(F) + Send + 'static,
) -> Option<F::Output> {
    let alarm = Arc::new(Alarm(Mutex::new(State::Polling)));
    let waker = Waker::from(alarm.clone());
    if let Poll::Ready(output) = Pin::new(&mut future).poll(&mut Context::from_waker(&waker)) {
        return Some(output);
    }
    let waiting = State::Waiting(Box::new(move || resume(future)));
    let earlier = std::mem::replace(&mut *alarm.0.lock(), waiting);
    if matches!(earlier, State::Woken) {
        waker.wake();
    }
    None
}

struct Alarm(Mutex<State>);

enum State {
    Polling,
    Waiting(Box<dyn FnOnce() + Send>),
    Woken,
}

impl Wake for Alarm {
    fn wake(self: Arc<Self>) {
        let earlier = std::mem::replace(&mut *self.0.lock(), State::Woken);
        if let State::Waiting(resume) = earlier {
            resume();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use futures_util::FutureExt;
    use tokio::sync::oneshot;

    use super::*;

    #[test]
    fn a_waiting_future_is_resumed_when_it_is_woken_and_not_before() {
        let ((sender, receiver), (resume, resumed)) = (oneshot::channel(), mpsc::channel());
        assert!(start(receiver, move |future| resume.send(future).unwrap()).is_none());
        assert!(resumed.try_recv().is_err());
        sender.send(7).unwrap();
        assert_eq!(resumed.try_recv().unwrap().now_or_never(), Some(Ok(7)));
    }

    #[test]
    fn a_wake_during_the_first_poll_is_not_lost() {
        let (resume, resumed) = mpsc::channel();
        start(Box::pin(tokio::task::yield_now()), move |_| {
            resume.send(()).unwrap()
        });
        assert!(resumed.try_recv().is_ok());
    }
}
