//! A job that runs for one slice at each request. It is a future, which keeps all that the launch borrows.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use serde_json::{Value, json};
use spirloom::check::debug::Session;
use spirloom::check::{Checker, Finding, Observer, Profiler};
use spirloom::{FaultKind, Launch};
use spirloom_job::{Job, Monitor, Outcome, Result};

use crate::debugger::Debugger;
use crate::exports::attach;
use crate::request::{Request, context};
use crate::{inspect, problem, sources};

/// What passes between the page and the job while that runs.
#[derive(Default)]
struct Desk {
    request: Value,
    answer: Value,
    printed: Vec<u8>,
}

pub struct Task {
    /// It gives its report, and the outcome that has its buffers.
    future: Pin<Box<dyn Future<Output = (Value, Outcome)>>>,
    desk: Rc<RefCell<Desk>>,
}

impl Task {
    pub fn new(request: &Request) -> Self {
        let desk = Rc::<RefCell<Desk>>::default();
        let watch = Watch { desk: Rc::clone(&desk), debugger: Debugger::default(), has_answered: false };
        let tool = request.text("tool").to_owned();
        let job = request.job().and_then(|mut job| sources::settle(&mut job, &request.files).map(|_| job));
        Self { future: Box::pin(run(job, tool, watch)), desk }
    }

    /// Its attachments are the printed text, and at the end each buffer.
    pub fn advance(task: &mut Option<Self>, request: &Request) -> Value {
        let Some(Self { future, desk }) = task else { return Value::Null };
        let answer = json!({ "stop": null, "report": null });
        desk.replace(Desk { request: request.json.clone(), answer, printed: Vec::new() });
        let poll = future.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        let Desk { mut answer, printed, .. } = desk.take();
        attach(&printed);
        if let Poll::Ready((report, outcome)) = poll {
            outcome.buffers.iter().for_each(|buffer| attach(buffer.data.bytes()));
            (answer["report"], *task) = (report, None);
        }
        answer
    }
}

async fn run(job: Result<Job>, tool: String, mut watch: Watch) -> (Value, Outcome) {
    let (mut checker, mut profiler, mut session) = (Checker::new(), Profiler::new(), Session::new());
    let observer: Option<&mut dyn Observer> = match &*tool {
        "check" => Some(&mut checker),
        "profile" => Some(&mut profiler),
        "debug" => Some(&mut session),
        _ => None,
    };
    let has_expectations = job.as_ref().is_ok_and(Job::has_expectations);
    let ran = async {
        let mut job = job?;
        job.forget_printed();
        job.run_in_slices(&context(), &mut watch, observer).await
    };
    let (outcome, error) = match ran.await {
        Ok(outcome) => (outcome, None),
        Err(error) => (Outcome::default(), Some(problem::of_error(&error))),
    };

    let was_stopped = outcome.fault.as_ref().is_some_and(|fault| fault.kind() == FaultKind::Interrupted);
    let found = checker.take_findings();
    let findings = if tool == "check" { &found } else { &outcome.findings };
    let counts = outcome.counts.iter().map(|it| json!({ "name": it.count.name(), "value": it.value }));
    let report = json!({
        "error": error,
        "fault": outcome.unexpected_fault().filter(|_| !was_stopped).map(problem::of_fault),
        "was_stopped": was_stopped,
        "has_expectations": has_expectations,
        "unmet": Value::from_iter(outcome.unmet.iter().filter(|_| !was_stopped).map(problem::of_error)),
        "findings": Value::from_iter(findings.iter().map(Finding::json)),
        "profiles": profiler.json()["kernels"].take(),
        "counts": Value::from_iter(counts),
        "buffers": Value::from_iter(outcome.buffers.iter().map(inspect::buffer)),
        "milliseconds": outcome.launches.iter().map(|launch| launch.elapsed.as_secs_f64() * 1000.0).sum::<f64>(),
    });
    (report, outcome)
}

struct Watch {
    desk: Rc<RefCell<Desk>>,
    debugger: Debugger,
    /// Whether the page has heard of the last slice, so that the request is a new one.
    has_answered: bool,
}

impl Monitor for Watch {
    fn progress(&mut self, kernel: &str, done: u64, total: u64) -> ControlFlow<()> {
        let mut desk = self.desk.borrow_mut();
        desk.answer["progress"] = json!({ "kernel": kernel, "done": done, "total": total });
        if desk.request["stop"] == true { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn print(&mut self, bytes: &[u8]) {
        self.desk.borrow_mut().printed.extend(bytes);
    }

    fn after_slice(&mut self, launch: &mut Launch<'_>) -> Poll<()> {
        let Desk { request, answer, .. } = &mut *self.desk.borrow_mut();
        let orders = &request["debugger"];
        if std::mem::take(&mut self.has_answered) && (request["stop"] == true || self.debugger.obey(launch, orders)) {
            return Poll::Ready(());
        }
        answer["stop"] = self.debugger.describe(launch, orders).into();
        self.has_answered = true;
        Poll::Pending
    }
}
