//! Runs the `#[test]` functions that rustc collects, one at a time, and reports each to the judge as
//! docs/guest-protocol.md describes. It takes the place of libtest's `main`, whose only report is
//! printed text.

#![feature(test)]

extern crate test;

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::io::FromRawFd;
use std::sync::Mutex;
use std::{env, panic, process, thread};
use test::{ShouldPanic, TestDescAndFn, TestFn};

const STACK: usize = 64 << 20;

static TOKEN: Mutex<Vec<u8>> = Mutex::new(Vec::new());
/// The file, the line and the message of the latest panic.
static PANIC: Mutex<Option<(String, u32, String)>> = Mutex::new(None);

/// A status and a message.
type Failure = (&'static str, String);

fn text(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let bytes = bytes.as_ref();
    [b"u", &(bytes.len() as u32).to_le_bytes()[..], bytes].concat()
}

fn list(items: &[Vec<u8>]) -> Vec<u8> {
    [b"[", &(items.len() as u32).to_le_bytes()[..], &items.concat()].concat()
}

fn outcome(failure: &Option<Failure>) -> Vec<u8> {
    match failure {
        None => b"N".to_vec(),
        Some((status, message)) => {
            let message: String = message.chars().take(8000).collect();
            let entries = ["status", status, "message", &message].map(text).concat();
            [b"{", &entries[..], b"0"].concat()
        }
    }
}

fn send(kind: &str, items: &[Vec<u8>]) {
    let _ = std::io::stdout().flush();
    let event = list(&[&[text(kind), text(&*TOKEN.lock().unwrap())], items].concat());
    let mut events = std::mem::ManuallyDrop::new(unsafe { File::from_raw_fd(4) });
    let _ = events.write_all(&[&(event.len() as u32).to_le_bytes()[..], &event].concat());
}

/// Keeps the token, and gives `fail_fast`.
fn read_request() -> bool {
    let mut request = Vec::new();
    unsafe { File::from_raw_fd(3) }.read_to_end(&mut request).unwrap();
    // The request is a flat map, so a value is found behind its key.
    let value_after = |key: &[u8]| {
        &request[request.windows(key.len()).position(|part| part == key).unwrap() + key.len()..]
    };
    let token = value_after(b"token");
    *TOKEN.lock().unwrap() = token[5..5 + token[1] as usize].to_vec();
    value_after(b"fail_fast")[0] == b'T'
}

/// What a test function returns: nothing before Rust 1.66, and a `Result` since.
trait Returned {
    fn error(self) -> Option<String>;
}
impl Returned for () {
    fn error(self) -> Option<String> {
        None
    }
}
impl Returned for Result<(), String> {
    fn error(self) -> Option<String> {
        self.err()
    }
}

fn record_panics() {
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let payload = info.payload();
        let message = payload.downcast_ref::<&str>().map(|text| text.to_string());
        let message = message.or_else(|| payload.downcast_ref::<String>().cloned());
        let (file, line) = info.location().map_or(("", 0), |place| (place.file(), place.line()));
        *PANIC.lock().unwrap() = Some((file.into(), line, message.unwrap_or_default()));
        print(info);
    }));
}

fn run_one(test: &TestDescAndFn) -> Option<Failure> {
    let function = match test.testfn {
        TestFn::StaticTestFn(function) => function,
        _ => return None,
    };
    let builder = thread::Builder::new().name(test.desc.name.to_string()).stack_size(STACK);
    let result = builder.spawn(move || function().error()).unwrap().join();
    let (file, line, message) = PANIC.lock().unwrap().take().unwrap_or_default();
    let wrong = |message| Some(("wrong_answer", message));
    match (result, test.desc.should_panic) {
        (Ok(error), ShouldPanic::No) => error.and_then(wrong),
        (Ok(_), _) => wrong("the test should have panicked".into()),
        (Err(_), ShouldPanic::Yes) => None,
        (Err(_), ShouldPanic::YesWithMessage(wanted)) if message.contains(wanted) => None,
        (Err(_), ShouldPanic::YesWithMessage(wanted)) => {
            wrong(format!("the panic {message:?} should have contained {wanted:?}"))
        }
        (Err(_), ShouldPanic::No) => {
            let files = env::var("PROCTOR_TEST_FILES").unwrap_or_default();
            let in_tests = files.lines().any(|name| name == file.trim_start_matches("./"));
            let status = if in_tests { "wrong_answer" } else { "runtime_error" };
            Some((status, format!("{file}:{line}: {message}")))
        }
    }
}

/// The judge puts this in place of `process::exit` in tests that are a `main`.
pub fn exit(code: i32) -> ! {
    let failure =
        (code != 0).then(|| ("wrong_answer", format!("the tests exited with code {code}")));
    send("case", &[text("main"), outcome(&failure)]);
    send("end", &[outcome(&None)]);
    process::exit(0)
}

pub fn run(all: &[&TestDescAndFn]) {
    let fail_fast = read_request();
    let setting = |name| env::var(name).unwrap_or_default();
    // Where the solution is in the tests' crate, its own tests are too, and do not count.
    let (within, without) = (setting("PROCTOR_WITHIN"), setting("PROCTOR_WITHOUT"));
    let mut tests = Vec::new();
    for test in all {
        if let Some(name) = test.desc.name.as_slice().strip_prefix(&within) {
            if !without.lines().any(|module| name.starts_with(module)) {
                let name = if name == "proctor_main" { "main" } else { name };
                tests.push((text(setting("PROCTOR_PREFIX") + name), test));
            }
        }
    }
    let runs_ignored = !setting("PROCTOR_ALL").is_empty();
    send("plan", &[list(&tests.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>())]);
    record_panics();
    for (name, test) in &tests {
        if test.desc.ignore && !runs_ignored {
            send("skipped", &[name.clone(), text("ignored")]);
            continue;
        }
        send("start", &[name.clone()]);
        let failure = run_one(test);
        send("case", &[name.clone(), outcome(&failure)]);
        if fail_fast && failure.is_some() {
            break;
        }
    }
    send("end", &[outcome(&tests.is_empty().then(|| ("incomplete", "no test ran".into())))]);
    process::exit(0)
}
