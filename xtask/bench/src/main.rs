//! Measures compiles: whole processes beside DXC's, and then phases and allocations in this process.

mod edits;

use std::alloc::System;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use wait4::Wait4;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// The best of this many runs counts.
const ROUNDS: usize = 10;
/// Shows what any compile costs, however small.
const EMPTY_SHADER: &str = "[numthreads(1, 1, 1)] void main() {}";
const EXAMPLES: &[(&str, &str)] = &[("material.hlsl", "ps_6_0"), ("blur.hlsl", "cs_6_0"), ("reduce.hlsl", "cs_6_0")];

struct Job {
    file: PathBuf,
    flags: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ProcessCost {
    cpu_time: Duration,
    peak_bytes: u64,
}

fn main() -> Result<()> {
    let folder = std::env::current_exe()?.with_file_name("");
    let hlslc = folder.join("hlslc");
    let mut arguments = std::env::args().skip(1).peekable();
    if arguments.next_if_eq("--edits").is_some() {
        let file = arguments.next().context("--edits needs a shader")?;
        return edits::measure(&hlslc, &Job { file: file.into(), flags: arguments.collect() });
    }
    let jobs = match arguments.next() {
        Some(file) => vec![Job { file: file.into(), flags: arguments.collect() }],
        None => example_jobs(&folder)?,
    };
    // A child's peak memory starts at its parent's, so children run while this process is still small.
    let costs: Vec<_> =
        jobs.iter().map(|job| [&hlslc, Path::new("dxc")].map(|program| job.process_cost(program, &folder))).collect();
    for (job, [ours, reference]) in jobs.iter().zip(costs) {
        println!("{job}");
        let ours = ours?;
        println!("  hlslc  {ours}");
        match reference {
            Ok(dxc) => {
                println!("  dxc    {dxc}, so hlslc takes {:.3}x its time", ours.cpu_time.div_duration_f64(dxc.cpu_time))
            }
            Err(error) => println!("  dxc    not measured: {error}"),
        }
        job.print_phases()?;
    }
    Ok(())
}

fn example_jobs(scratch: &Path) -> Result<Vec<Job>> {
    let empty = scratch.join("empty.hlsl");
    std::fs::write(&empty, EMPTY_SHADER)?;
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    let shaders =
        [(empty, "cs_6_0")].into_iter().chain(EXAMPLES.iter().map(|&(name, profile)| (examples.join(name), profile)));
    let jobs = shaders.flat_map(|(file, profile)| {
        ["", "-spirv -fspv-target-env=vulkan1.1"].map(|target| Job {
            file: file.clone(),
            flags: ["-T", profile].into_iter().chain(target.split_whitespace()).map(String::from).collect(),
        })
    });
    Ok(jobs.collect())
}

impl Job {
    fn process_cost(&self, program: &Path, scratch: &Path) -> Result<ProcessCost> {
        let run = |_| {
            let mut command = Command::new(program);
            command.args(&self.flags).arg("-Fo").arg(scratch.join("bench.out")).arg(&self.file).stdout(Stdio::null());
            let used = command.spawn().with_context(|| format!("cannot start {}", program.display()))?.wait4()?;
            ensure!(used.status.success(), "{} cannot compile {}", program.display(), self.file.display());
            Ok(ProcessCost { cpu_time: used.rusage.utime + used.rusage.stime, peak_bytes: used.rusage.maxrss })
        };
        (0..ROUNDS).map(run).collect::<Result<Vec<_>>>()?.into_iter().min().context("there is at least one round")
    }

    fn print_phases(&self) -> Result<()> {
        let options = hlslc::Options::from_args(self.flags.iter().map(String::as_str).chain(["-ftime-report"]))?;
        let (name, source) = (self.file.display().to_string(), std::fs::read(&self.file)?);
        let compile = |_| hlslc::compile(&name, &source, &options, &|path: &Path| std::fs::read(path));
        let region = Region::new(ALLOCATOR);
        drop(compile(0));
        let used = region.change();
        let total =
            |compilation: &hlslc::Compilation| compilation.phase_times().map(|(_, time)| time).sum::<Duration>();
        let best = (0..ROUNDS).map(compile).min_by_key(total).context("there is at least one round")?;
        let phases: Vec<String> =
            best.phase_times().map(|(phase, time)| format!("{phase} {}", time.as_micros())).collect();
        println!("  phases, in microseconds: {}", phases.join(", "));
        println!(
            "  {} allocations, of {} KiB in all\n",
            used.allocations + used.reallocations,
            used.bytes_allocated / 1024
        );
        Ok(())
    }
}

impl std::fmt::Display for Job {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.file.file_name().unwrap_or_default().display(), self.flags.join(" "))
    }
}

impl std::fmt::Display for ProcessCost {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{:8.2} ms of CPU, {:5.1} MiB at peak",
            self.cpu_time.as_secs_f64() * 1e3,
            self.peak_bytes as f64 / f64::from(1 << 20)
        )
    }
}
