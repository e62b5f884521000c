//! The process in which a script's code runs. It has the language and a pipe to the command, and nothing else.
//!
//! Being a process, it can be ended whatever the code does, and it gives all its memory back.

use std::io::{self, Write};
use std::sync::mpsc;
use std::thread;

use anyhow::{Context as _, Result, anyhow};
use rquickjs::context::EvalOptions;
use rquickjs::{CatchResultExt, Context, Ctx, Function, Module, Object, Runtime, Value};
use wu_core::{limits, script};

/// Each imports only those before it.
const MODULES: [(&str, &str); 2] =
    [("rows.js", include_str!("rows.js")), ("functions.js", include_str!("functions.js"))];
const STACK_BYTES: usize = 2 << 20;
/// The engine's global object keeps the runtime's hooks under this name, where no code of a script's looks.
const HOOKS: &str = " hooks";

pub fn serve() -> Result<()> {
    let (answers, answered) = mpsc::channel();
    // The engine measures its stack only now and then, so the thread has much to spare.
    thread::Builder::new().stack_size(8 * STACK_BYTES).spawn(move || {
        if let Err(error) = run(answered) {
            eprintln!("{error:#}");
        }
        std::process::exit(1)
    })?;
    // The input ends with the command, and so does this process, even in an endless loop.
    io::stdin().lines().try_for_each(|line| Ok(answers.send(line?)?))
}

fn run(answers: mpsc::Receiver<String>) -> Result<()> {
    let runtime = Runtime::new()?;
    runtime.set_memory_limit(limits::SCRIPT_MEMORY_BYTES);
    runtime.set_max_stack_size(STACK_BYTES);
    runtime.set_host_promise_rejection_tracker(Some(Box::new(|context, promise, reason, is_handled| {
        let _ = hook(&context, "track").and_then(|track| track.call::<_, ()>((promise, reason, is_handled)));
    })));
    let start = answers.recv().context("no script came")?;
    Context::full(&runtime)?
        .with(|context| play(&context, start, answers).catch(&context).map_err(|error| anyhow!("{error}")))
}

fn hook<'js>(context: &Ctx<'js>, name: &str) -> rquickjs::Result<Function<'js>> {
    context.globals().get::<_, Object>(HOOKS)?.get(name)
}

fn play<'js>(context: &Ctx<'js>, start: String, answers: mpsc::Receiver<String>) -> rquickjs::Result<()> {
    let ask = move |message: String| {
        let _ = writeln!(io::stdout(), "{message}");
        // The command has gone, so nobody is left to tell.
        answers.recv().unwrap_or_else(|_| std::process::exit(0))
    };
    let compile = |context: Ctx<'js>, source: String| {
        let mut options = EvalOptions::default();
        (options.strict, options.filename) = (false, Some("script".into()));
        context.eval_with_options::<Value, _>(source, options)
    };
    let show = |json: String| serde_json::from_str(&json).map_or(json, script::shown);
    let host = Object::new(context.clone())?;
    host.set("ask", Function::new(context.clone(), ask)?)?;
    host.set("compile", Function::new(context.clone(), compile)?)?;
    host.set("show", Function::new(context.clone(), show)?)?;
    for (name, source) in MODULES {
        Module::declare(context.clone(), name, source)?;
    }
    let (module, _) = Module::declare(context.clone(), "runtime.js", include_str!("runtime.js"))?.eval()?;
    context.globals().set(HOOKS, module.get::<_, Function>("prepare")?.call::<_, Object>((host, start))?)?;
    hook(context, "run")?.call::<_, ()>(())?;
    context.drain_jobs().map_err(|_| rquickjs::Error::Exception)?;
    hook(context, "finish")?.call(())
}
