//! What the playground's worker runs. It answers the requests that `../src/engine/protocol.ts` describes.
//!
//! A request is JSON, followed by the contents of the files that it lists. An answer is any number of attachments,
//! followed by JSON. The only thing that lasts from one request to the next is the job that is running.

#![cfg(target_family = "wasm")]

mod debugger;
mod exports;
mod inspect;
mod problem;
mod request;
mod sources;
mod task;

use serde_json::{Value, json};

use self::request::Request;
use self::task::Task;

fn answer(request: &Request, task: &mut Option<Task>) -> Value {
    match request.text("call") {
        "inspect" => inspect::module(request),
        "prepare" => inspect::job(request),
        "encode" => {
            let name = request.text("name").as_ref();
            let emit = |buffer: &spirloom_job::Buffer| buffer.data.encode(name).map(|bytes| exports::attach(&bytes));
            let encoded = request.job().and_then(|job| job.buffers().iter().try_for_each(emit));
            json!({ "problem": encoded.err().as_ref().map(problem::of_error) })
        }
        "start" => {
            *task = None;
            *task = Some(Task::new(request));
            Value::Null
        }
        "advance" => Task::advance(task, request),
        _ => Value::Null,
    }
}
