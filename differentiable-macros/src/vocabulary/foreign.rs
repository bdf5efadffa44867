//! The names of other crates that the macro has to know. `lower/foreign` takes their syntax apart.

use super::{is_adaptor, listed};

/// Each has a twin for `f32`, whose name ends in `f`.
const LIBM: &[&str] = names![acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 
    expm1 fabs fdim floor fma fmax fmin fmod frexp hypot j0 j1 ldexp lgamma log log10 log1p log2 modf pow remainder remquo rint round 
    scalbn sin sincos sinh sqrt tan tanh tgamma trunc y0 y1];
const GLAM: &[&str] = names![vec2 vec3 vec3a vec4 quat mat2 mat3 mat3a mat4 dvec2 dvec3 dvec4 dquat dmat2 dmat3 dmat4];

/// For each of these crates that the user's depends on, a sentence on which of its types have rules.
pub fn release_advice() -> String {
    const RELEASES: [(&str, &str); 6] = [
        ("arrayvec", "0.7"),
        ("glam", "0.34"),
        ("nalgebra", "0.35 (for 0.34, `nalgebra-0_34`)"),
        ("ndarray", "0.17"),
        ("num-complex", "0.4"),
        ("smallvec", "1"),
    ];
    let used = RELEASES.iter().filter(|(name, _)| proc_macro_crate::crate_name(name).is_ok());
    let sentence = |(name, release): &(&str, &str)| {
        format!(
            ". A type of {name} has rules only with the feature `{name}` of `differentiable`, and only in version {release}"
        )
    };
    used.map(sentence).collect()
}

/// Whether the user's crate depends on this one, under its own name.
pub fn is_dependency(name: &str) -> bool {
    proc_macro_crate::crate_name(name)
        .is_ok_and(|found| found == proc_macro_crate::FoundCrate::Name(name.to_owned()))
}

/// A method by which anyhow, eyre or snafu adds to the error of an `Option` or a `Result`.
pub fn adds_context(name: &str) -> bool {
    listed(names![context with_context wrap_err wrap_err_with], name)
}

/// Whether a crate that we support has a free function of this name.
pub fn is_function(name: &str) -> bool {
    listed(LIBM, name)
        || name.strip_suffix('f').is_some_and(|name| listed(LIBM, name))
        || listed(names![lgamma_r lgammaf_r], name)
        || listed(GLAM, name)
}

/// The modules of glam's cameras that have a function of this name.
pub fn camera_modules(name: &str) -> Vec<String> {
    let views = names![look_at_mat4 look_to_mat4 look_at_affine3 look_to_affine3 look_at_mat3 look_to_mat3
        look_at_quat look_to_quat];
    let is_aligned: bool =
        listed(names![look_at_affine3a look_to_affine3a look_at_mat3a look_to_mat3a], name);
    let (of_a_hand, others): (&[&str], &[&str]) = match name {
        _ if !cfg!(feature = "glam") => return Vec::new(),
        "perspective" | "orthographic" | "frustum" => {
            (&["proj::opengl", "proj::directx", "proj::vulkan"], &[])
        }
        "perspective_infinite" | "perspective_infinite_reverse" => {
            (&["proj::directx", "proj::vulkan"], &[])
        }
        _ if is_aligned || listed(views, name) => (&["view"], &["model"]),
        _ => return Vec::new(),
    };
    let handed = of_a_hand.iter().flat_map(|it| [format!("rh::{it}"), format!("lh::{it}")]);
    let roots: &[&str] = if is_aligned { names![camera] } else { names![camera dcamera] };
    let modules = handed.chain(others.iter().map(ToString::to_string));
    modules.flat_map(|it| roots.iter().map(move |root| format!("{root}::{it}"))).collect()
}

/// Whether the home of a generic function is a crate, and not a module of std.
pub fn is_crate(home: &str) -> bool {
    matches!(home, "ndarray" | "num_traits")
}

/// As [`super::generic_function`].
pub(super) fn generic_function(name: &str) -> Option<(&'static str, &'static str)> {
    Some(match name {
        "cast" => ("num_traits", "<u8, u8>"),
        "abs" | "clamp" | "pow" | "signum" => ("num_traits", "<i8>"),
        _ if !cfg!(feature = "ndarray") => return None,
        "arr0" | "arr1" | "aview1" => ("ndarray", "<()>"),
        "arr2" | "aview2" => ("ndarray", "<(), 0>"),
        "arr3" => ("ndarray", "<(), 0, 0>"),
        "aview_mut1" | "general_mat_mul" | "general_mat_vec_mul" | "kron" => ("ndarray", "<f64>"),
        "concatenate" | "stack" => ("ndarray", "<(), rt::ndarray::Ix1>"),
        _ => return None,
    })
}

/// The method of std that gives the same items as one of rayon's.
pub fn sequential_source(name: &str) -> Option<String> {
    let list = names![par_iter par_iter_mut into_par_iter par_windows par_chunks par_chunks_mut
        par_chunks_exact par_chunks_exact_mut];
    listed(list, name).then(|| name.replace("par_", ""))
}

/// A method that starts a chain of rayon's adaptors.
pub fn starts_parallel_iteration(name: &str) -> bool {
    sequential_source(name).is_some()
        || listed(
            names![par_bridge par_drain par_rchunks par_rchunks_mut par_chunk_by par_chunk_by_mut
            par_split par_split_mut par_chars par_bytes par_lines par_split_whitespace],
            name,
        )
}

/// A method of rayon's iterators that gives another.
pub fn is_parallel_adaptor(name: &str) -> bool {
    is_adaptor(name)
        || listed(
            names![flat_map_iter flatten_iter map_with map_init update fold fold_with fold_chunks chunks
            zip_eq interleave intersperse positions while_some panic_fuse with_min_len with_max_len],
            name,
        )
}

/// A macro that lowering takes apart.
pub fn is_macro(name: &str) -> bool {
    if super::nalgebra::is_macro(name) {
        return true;
    }
    cfg!(feature = "ndarray") && listed(names![array azip stack concatenate], name)
}

pub const PARALLEL_ADVICE: &str = "if this is rayon's, turn on the feature `rayon`, and write the chain as one expression that ends in `sum`, `collect` or `for_each`";

/// The operators that a trait of num-traits has as its supertraits.
pub fn operators_of(bound: &str) -> impl Iterator<Item = &'static str> {
    const OPERATORS: &[&str] =
        names![AddAssign SubAssign MulAssign DivAssign RemAssign Add Mul Sub Div Rem Neg];
    let range = match bound {
        "NumAssignOps" => 0..5,
        "NumAssign" => 0..10,
        "Zero" => 5..6,
        "One" => 6..7,
        "Num" | "NumOps" => 5..10,
        "Signed" | "FloatCore" | "Real" => 5..11,
        _ => 0..0,
    };
    OPERATORS[range].iter().copied()
}

/// The operators of a trait like nalgebra's `ClosedMulAssign<Right>`, whose results are of the type itself.
pub fn closed_operators(bound: &str) -> impl Iterator<Item = &str> {
    let last: Option<&str> =
        bound.strip_prefix("Closed").filter(|it| super::operator_of_trait(it).is_some());
    last.into_iter().chain(last.and_then(|it| it.strip_suffix("Assign")))
}

/// A trait of num-traits whose methods have their rules in a bound of the runtime's.
pub fn has_number_methods(bound: &str) -> bool {
    listed(names![FloatCore Real Signed], bound)
}

/// A trait of num-traits with methods that are named like a float's.
pub fn has_float_methods(name: &str) -> bool {
    name == "Float" || has_number_methods(name)
}

/// The functions by which a trait of num-traits casts a float.
pub fn casts_of(bound: &str) -> &'static [&'static str] {
    match bound {
        "NumCast" | "Float" | "FloatCore" | "Real" | "PrimInt" => names![from],
        "FromPrimitive" => names![from_f32 from_f64],
        _ => &[],
    }
}

/// For a method that floats have from num-traits, the runtime's question for its marker. `arity` counts the receiver.
pub fn number_method(name: &str, arity: usize) -> Option<&'static str> {
    match (name, arity) {
        ("pow", 2) | ("inv" | "as_", 1) => Some("__or_numeric"),
        ("to_f32" | "to_f64", 1) => Some("__or_cast"),
        _ => None,
    }
}

/// A type that may be of glam, nalgebra or num-complex, whose `Sum` adds its items to zero.
pub fn may_be_total(name: &str) -> bool {
    names![Complex Vec Mat Quat Affine].iter().any(|part| name.contains(part))
}
