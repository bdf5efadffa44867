//! What the attribute costs the compiler, in user CPU time.

mod objectives;
mod programs;
mod scratch;

use harness::{Options, units};

use scratch::{Profile, Scratch};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let options = Options::from_arguments();
    let scratch = Scratch::create()?;
    for profile in [Profile::Check, Profile::Debug, Profile::Release] {
        let selects = |name: &str| options.selects(&format!("{profile:?} {name}").to_lowercase());
        let mut shapes = programs::ALL.iter().filter(|shape| selects(shape.name)).peekable();
        if shapes.peek().is_none() && !selects("objectives") {
            continue;
        }
        // The first build also compiles the dependencies.
        scratch.seconds("", profile)?;
        let empty = scratch.seconds("", profile)?;
        let seconds = |source: &str| scratch.seconds(source, profile).map(|all| all - empty);

        println!("\n{profile:?}");
        for shape in shapes {
            let sizes = [shape.size, 10 * shape.size];
            let [small, large] = sizes.map(|size| seconds(&shape.source(size)));
            let (small, large) = (small?, large?);
            println!(
                "{:20} {:>4}: {:>10} {:>6}: {:>10}   growth {:.1}",
                shape.name,
                sizes[0],
                time(small),
                sizes[1],
                time(large),
                large / small
            );
        }
        if selects("objectives") {
            for (name, source) in objectives::variants()? {
                println!("objectives, {name:24} {:>10}", time(seconds(&source)?));
            }
        }
    }
    Ok(())
}

fn time(seconds: f64) -> String {
    if seconds.is_finite() { units::time(seconds) } else { "stopped".into() }
}
