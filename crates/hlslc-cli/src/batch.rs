//! `hlslc batch`.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use hlslc::batch::{Batch, Message, Report, Settings, Target};

use crate::{report, wants_colour};

const USAGE: &str = "\
Usage: hlslc batch LIST [OPTIONS] [FLAGS]

Compiles each line of LIST, such as `blit.hlsl -T ps -D ARRAY={0,1}`, unless it is up to date.

  -o, --out FOLDER     Where the outputs go (default: the current folder)
  --target NAMES       Some of dxil,spirv,dxbc,d3d9 (default: as each line's profile says)
  -m, --model MODEL    The shader model of lines that name only a stage (default: 6_5)
  -j, --threads N      How many shaders to compile at once (default: one for each core)
  -k, --keep-going     Go on to the other shaders after an error
  -f, --force          Compile even what is up to date

Any other flag applies to every line.
";

const TARGETS: [(&str, Target); 4] =
    [("dxil", Target::Dxil), ("spirv", Target::Spirv), ("dxbc", Target::Dxbc), ("d3d9", Target::D3d9)];
/// Of the outputs that one message concerns, only this many are named.
const MAX_NAMED: usize = 5;
const BAR_WIDTH: usize = 30;
const REDRAW_INTERVAL: Duration = Duration::from_millis(50);

pub(crate) fn run(arguments: &[&str]) -> Result<bool, String> {
    let (list, rest) = match arguments {
        [list, rest @ ..] if !list.starts_with('-') => (list, rest),
        ["--help" | "-help" | "-h"] => return hlslc::internal::print(USAGE.as_bytes()).map(|()| true),
        _ => return Err(format!("the list must come first\n\n{}", USAGE.trim_end())),
    };
    let start = Instant::now();
    let batch = match Batch::read(list, settings(rest)?) {
        Ok(batch) => batch,
        Err(error) => {
            report(&format!("{error}\n"));
            return Ok(false);
        }
    };
    let (shows_bar, mut last_drawn) = (io::stderr().is_terminal(), start);
    let result = batch.run(|done, total| {
        if shows_bar && last_drawn.elapsed() >= REDRAW_INTERVAL {
            report(&format!("\r[{:BAR_WIDTH$}] {done}/{total}", "=".repeat(BAR_WIDTH * done / total)));
            last_drawn = Instant::now();
        }
    });
    if last_drawn != start {
        report("\r\x1b[K");
    }
    let is_json = rest.contains(&"-fdiagnostics-format=json");
    report(&result.messages().iter().map(|message| describe(message, is_json)).collect::<String>());
    hlslc::internal::print(summary(&result, start.elapsed()).as_bytes())?;
    Ok(result.succeeded())
}

fn settings(arguments: &[&str]) -> Result<Settings, String> {
    let mut settings = Settings::default();
    settings.arguments.extend(wants_colour().then(|| "-fcolor-diagnostics".into()));
    let mut arguments = arguments.iter().copied();
    while let Some(argument) = arguments.next() {
        let threads = argument.strip_prefix("-j").filter(|count| !count.is_empty()).map(|count| ("-j", count));
        let (flag, joined) =
            threads.or(argument.split_once('=')).map_or((argument, None), |(flag, value)| (flag, Some(value)));
        let mut value = || joined.or_else(|| arguments.next()).ok_or(format!("'{flag}' must be followed by a value"));
        match flag {
            "-o" | "--out" => settings.output_folder = value()?.into(),
            "-m" | "--model" => settings.shader_model = Some(value()?.into()),
            "-j" | "--threads" => {
                settings.threads = Some(value()?.parse().map_err(|_| format!("'{flag}' expects a number from 1 up"))?);
            }
            "--target" => {
                for name in value()?.split(',') {
                    let found = TARGETS.iter().find(|row| row.0.eq_ignore_ascii_case(name));
                    settings.targets.push(found.ok_or(format!("'{name}' is not one of dxil, spirv, dxbc and d3d9"))?.1);
                }
            }
            "-k" | "--keep-going" => settings.keeps_going = true,
            "-f" | "--force" => settings.forces = true,
            _ => settings.arguments.push(argument.into()),
        }
    }
    Ok(settings)
}

fn describe(message: &Message, is_json: bool) -> String {
    let (mut text, outputs) = (message.diagnostic().rendered(), message.outputs());
    if !is_json {
        let names: Vec<_> = outputs.iter().take(MAX_NAMED).map(|path| path.display().to_string()).collect();
        let more =
            if outputs.len() > MAX_NAMED { format!(" and {} more", outputs.len() - MAX_NAMED) } else { String::new() };
        text += &format!("      = for {}{more}\n", names.join(", "));
    }
    text
}

fn summary(result: &Report, time: Duration) -> String {
    let counts = [
        (result.shared, "the same as another"),
        (result.up_to_date, "up to date"),
        (result.failed, "failed"),
        (result.skipped, "not tried (see --keep-going)"),
    ];
    let others: String =
        counts.iter().filter(|each| each.0 > 0).map(|(count, what)| format!(", {count} {what}")).collect();
    format!("{} compiled{others} in {:.2} s\n", result.compiled, time.as_secs_f64())
}
