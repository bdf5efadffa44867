//! The command line of a benchmark.

const USAGE: &str = "usage: cargo bench -- [FILTER] [--repeat COLUMN TIMES]";

#[derive(Debug, Default)]
pub struct Options {
    filter: String,
    /// A column to run a number of times with no timing, for a profiler.
    pub(crate) repeat: Option<(String, u32)>,
}

impl Options {
    /// Ends the process if the arguments make no sense.
    pub fn from_arguments() -> Self {
        // Cargo adds `--bench`.
        let arguments: Vec<String> = std::env::args().skip(1).filter(|a| a != "--bench").collect();
        Self::parse(&arguments).unwrap_or_else(|| {
            eprintln!("{USAGE}");
            std::process::exit(2)
        })
    }

    pub fn selects(&self, row: &str) -> bool {
        row.contains(&self.filter)
    }

    fn parse(arguments: &[String]) -> Option<Self> {
        let (filter, rest) = match arguments {
            [filter, rest @ ..] if !filter.starts_with('-') => (filter.clone(), rest),
            rest => (String::new(), rest),
        };
        let repeat = match rest {
            [] => None,
            [flag, column, times] if flag == "--repeat" => {
                Some((column.clone(), times.parse().ok()?))
            }
            _ => return None,
        };
        Some(Self { filter, repeat })
    }
}
