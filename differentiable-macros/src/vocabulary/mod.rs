//! What the macro expects of std's names.
//!
//! A name proves nothing. These lists only propose a shape of generated code, and rustc confirms each
//! proposal by the types: `check` for code that is kept as it is, and `analysis/proof.rs` in loops.

/// A list of names. Cargo does not optimise a macro in a debug build, so no text is split at run time.
macro_rules! names {
    ($($name:ident)*) => { &[$(stringify!($name)),*] };
}

pub mod cells;
pub mod foreign;
pub mod nalgebra;

fn listed(list: &[&str], name: &str) -> bool {
    list.contains(&name)
}

const FLOAT_OF_ONE: &[&str] = names![sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 exp_m1 ln
    ln_1p log2 log10 sqrt cbrt recip abs fract to_degrees to_radians floor ceil round trunc signum
    round_ties_even sin_cos next_up next_down];
const FLOAT_OF_TWO: &[&str] =
    names![atan2 hypot powf log max min copysign midpoint rem_euclid div_euclid];

const FLOAT_OF_THREE: &[&str] = names![mul_add clamp];

/// The number of floats that a float method takes, if it takes nothing else.
pub fn float_arity(name: &str) -> Option<usize> {
    let lists = [FLOAT_OF_ONE, FLOAT_OF_TWO, FLOAT_OF_THREE];
    lists.iter().position(|list| listed(list, name)).map(|position| position + 1)
}

pub fn is_float_method(name: &str) -> bool {
    float_arity(name).is_some() || name == "powi"
}

/// A float method that num-traits' `Float` lacks.
pub fn is_only_on_primitives(name: &str) -> bool {
    listed(names![round_ties_even next_up next_down midpoint rem_euclid div_euclid], name)
}

/// Other methods that most programs call, by their arity. It counts the receiver too.
const COMMON: [&[&str]; 3] = [
    names![len iter iter_mut into_iter clone to_vec unwrap copied cloned rev enumerate last first pop is_empty into],
    names![powi push zip map filter skip take get expect windows chunks chunks_exact fill extend split_at],
    names![fold swap],
];

/// The methods whose fallbacks the runtime has, each with its arity.
pub fn common_methods() -> impl Iterator<Item = (&'static str, usize)> {
    let by_arity = |lists: [&'static [&'static str]; 3]| lists.into_iter().zip(1..);
    let lists = by_arity([FLOAT_OF_ONE, FLOAT_OF_TWO, FLOAT_OF_THREE]).chain(by_arity(COMMON));
    lists.flat_map(|(list, arity)| list.iter().map(move |name| (*name, arity)))
}

pub fn is_common_method(name: &str, arity: usize) -> bool {
    float_arity(name) == Some(arity) || COMMON.get(arity - 1).is_some_and(|list| listed(list, name))
}

/// A float method whose pullback can give its result back.
pub fn keeps_result(name: &str) -> bool {
    listed(names![exp sqrt tanh], name)
}

/// A method that does not change its receiver, so that the receiver need not be pinned.
pub fn only_reads(name: &str) -> bool {
    float_arity(name).is_some()
        || listed(
            names![is_nan is_finite is_infinite is_normal is_subnormal is_sign_positive is_sign_negative
            is_zero is_one is_empty is_sorted is_some is_none is_ok is_err is_some_and is_none_or
            is_ok_and is_err_and],
            name,
        )
        || listed(
            names![powi len iter get get_unchecked first windows chunks chunks_exact split_at split_first split_last to_vec
            to_owned to_string clone contains contains_key as_slice as_ref partial_cmp total_cmp cmp
            to_f32 to_f64 into try_into clone_by_trait into_by_trait to_f32_by_trait to_f64_by_trait],
            name,
        )
}

/// A function of std that may keep its later operands in its first.
pub fn stores(name: &str) -> bool {
    name.starts_with("push")
        || name.contains("insert")
        || name.starts_with("extend")
        || listed(names![append replace swap set fill resize resize_with splice], name)
}

/// A method of std's that takes `&mut self`.
pub fn changes(name: &str) -> bool {
    stores(name)
        || name.contains("mut")
        || [
            "pop", "remove", "swap", "sort", "next", "nth", "take", "select", "retain", "dedup",
            "rotate",
        ]
        .iter()
        .any(|start| name.starts_with(start))
        || listed(
            names![clear truncate reverse copy_from_slice drain entry split_off make_contiguous by_ref peek],
            name,
        )
}

/// A method of std's that takes an item out of its receiver, or puts one in.
pub fn moves_item(name: &str) -> bool {
    listed(
        names![push push_back push_front next next_back pop pop_front pop_back pop_first pop_last remove swap_remove],
        name,
    )
}

/// A method of `PartialOrd` or `PartialEq`.
pub fn compares(name: &str) -> bool {
    listed(names![partial_cmp lt le gt ge eq ne], name)
}

/// A method that only borrows its receiver, if that is a `Vec`.
pub fn borrows_vector(name: &str) -> bool {
    listed(names![len is_empty iter iter_mut to_vec clone push windows chunks chunks_exact], name)
}

/// A method whose closure only decides something, so that it needs no derivative.
pub fn takes_predicate(name: &str) -> bool {
    name.starts_with("sort_")
        || name.starts_with("select_nth_unstable_by")
        || name.starts_with("binary_search_by")
        || listed(
            names![filter skip_while take_while inspect any all position rposition find rfind next_if min_by max_by
            min_by_key max_by_key partition partition_point retain is_some_and is_none_or is_ok_and
            map_err ok_or_else dedup_by_key inspect_err],
            name,
        )
}

/// Such a method that gives its closure the items themselves, or of a map its values by `&mut`.
pub fn may_lend_to_predicate(name: &str, parameters: usize) -> bool {
    listed(names![any all position rposition], name) || (name == "retain" && parameters == 2)
}

/// Such a method whose closure gives a key, which only has to be ordered.
pub fn takes_key(name: &str) -> bool {
    takes_predicate(name) && name.ends_with("_key")
}

/// Such a method whose closure gives other than a truth value or an ordering.
pub fn takes_any_result(name: &str) -> bool {
    takes_key(name) || listed(names![map_err ok_or_else], name)
}

/// A method of `Result` whose first closure is given the error.
pub fn takes_error(name: &str) -> bool {
    listed(names![unwrap_or_else map_or_else or_else], name)
}

/// A method that takes its receiver by value.
pub fn consumes(name: &str) -> bool {
    name.starts_with("into") || name == "try_into" || is_adaptor(name)
}

/// How many arguments a method gives to the function that is its argument number `position`.
pub fn callback_arity(method: &str, position: usize, arguments: usize) -> Option<usize> {
    let last = position + 1 == arguments;
    match method {
        "map" | "and_then" | "filter_map" | "flat_map" | "find_map" | "for_each" | "map_while"
        | "try_for_each" | "retain_mut" | "map_or" | "map_or_else" | "mapv" | "mapv_inplace"
        | "mapv_into" | "map_axis"
            if last =>
        {
            Some(1)
        }
        "or_insert_with" | "get_or_insert_with" | "resize_with" | "fill_with" if last => Some(0),
        "fold" | "rfold" | "try_fold" | "try_rfold" | "dedup_by" | "reduce" | "scan" if last => {
            Some(2)
        }
        _ => None,
    }
}

/// A method that shows the bits of a float.
pub fn exposes_bits(name: &str) -> bool {
    listed(names![to_bits to_le_bytes to_be_bytes to_ne_bytes integer_decode], name)
}

pub fn is_integer_type(name: &str) -> bool {
    listed(names![u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize bool char], name)
}

pub fn is_inert_type(name: &str) -> bool {
    is_integer_type(name) || listed(names![str String Path PathBuf Vec Option], name)
}

pub fn is_primitive_type(name: &str) -> bool {
    is_integer_type(name) || is_float_type(name) || listed(names![f16 f128 str], name)
}

pub fn is_float_type(name: &str) -> bool {
    listed(names![f32 f64], name)
}

/// A type of std's that dereferences to its parameter.
pub fn is_pointer(name: &str) -> bool {
    listed(names![Box Rc Arc Cow Pin ManuallyDrop Ref RefMut], name)
}

/// A type that has no lifetime of its own to leave out.
pub fn has_no_lifetime(name: &str) -> bool {
    is_float_type(name)
        || is_inert_type(name)
        || listed(names![Result Box Rc Arc VecDeque HashMap BTreeMap], name)
}

/// A type or a trait of std's or num-traits', or a variant, that a value is commonly made by.
pub fn is_usual_type(name: &str) -> bool {
    has_no_lifetime(name)
        || listed(
            names![Some Ok Err Default From Into Clone Float NumCast Zero One Iterator IntoIterator],
            name,
        )
}

/// A name with the word by which types tell of a `&mut`, like `IterMut` or `ArrayViewMut1`.
pub fn says_mut(name: &str) -> bool {
    name.split("Mut").skip(1).any(|rest| !rest.starts_with(char::is_lowercase))
}

/// A bound that makes a type parameter a float.
pub fn is_float_bound(name: &str) -> bool {
    listed(names![Float Scalar], name)
}

/// Whether `Qualifier::name(a, ..)` is the same as `a.name(..)`.
pub fn is_method_path(qualifier: &str, name: &str) -> bool {
    match qualifier {
        "f32" | "f64" if name == "clone" => true,
        _ if is_float_type(qualifier) || foreign::has_float_methods(qualifier) => {
            is_float_method(name)
        }
        "Clone" | "Rc" | "Arc" => name == "clone",
        "Into" | "IntoIterator" | "Iterator" => true,
        // Only its own, which no trait's function can hide.
        "Vec" => listed(
            names![len clone as_slice as_mut_slice push pop into_iter into_boxed_slice into_flattened],
            name,
        ),
        "VecDeque" => listed(names![len clone iter iter_mut get front back into_iter], name),
        "Option" | "Result" => {
            let of_both = names![clone as_ref as_deref as_mut iter iter_mut into_iter unwrap expect unwrap_or unwrap_or_else
                unwrap_or_default map map_or map_or_else and and_then or or_else flatten transpose copied cloned];
            let own: &[&str] = if qualifier == "Option" {
                names![take replace xor filter zip ok_or ok_or_else]
            } else {
                names![ok map_err]
            };
            listed(of_both, name) || listed(own, name)
        }
        _ => false,
    }
}

/// Whether such a method of a `Vec`, an `Option` or the like takes `self`.
pub fn takes_container(name: &str) -> bool {
    !name.starts_with("as_")
        && !listed(names![len clone iter iter_mut get front back push pop take replace], name)
}

/// A trait of random number generators, or of input or output.
pub fn is_device(name: &str) -> bool {
    listed(names![Rng RngCore RngExt Read BufRead Write Hasher], name)
}

/// A collection whose `with_capacity` gives an empty one.
pub fn has_capacity(name: &str) -> bool {
    listed(names![Vec VecDeque HashMap], name)
}

/// An associated function of std that has a rule.
pub fn is_std_constructor(qualifier: &str, name: &str) -> bool {
    matches!((qualifier, name), ("Box" | "Rc" | "Arc", "new") | ("Rc" | "Arc", "make_mut"))
}

/// A generic free function that has a rule: its module in std or its crate, and arguments for its
/// generic parameters.
pub fn generic_function(module: Option<&str>, name: &str) -> Option<(&'static str, &'static str)> {
    Some(match name {
        "swap" | "replace" | "take" | "drop" => ("mem", "<()>"),
        "identity" => ("convert", "<()>"),
        "black_box" => ("hint", "<()>"),
        "from_fn" if module == Some("iter") => ("iter", "<(), fn() -> ::core::option::Option<()>>"),
        "from_fn" => ("array", "<(), 0, fn(usize)>"),
        "once" | "repeat" | "repeat_n" => ("iter", "<()>"),
        "repeat_with" => ("iter", "<(), fn()>"),
        "successors" => ("iter", "<(), fn(&()) -> ::core::option::Option<()>>"),
        "zip" => ("iter", "<[(); 0], [(); 0]>"),
        _ => return foreign::generic_function(name),
    })
}

/// The operator that a trait of `std::ops` stands for, with its method.
pub fn operator_of_trait(name: &str) -> Option<(&'static str, &'static str)> {
    Some(match name {
        "Add" => ("+", "add"),
        "Sub" => ("-", "sub"),
        "Mul" => ("*", "mul"),
        "Div" => ("/", "div"),
        "Rem" => ("%", "rem"),
        "Neg" => ("-", "neg"),
        "AddAssign" => ("+=", "add_assign"),
        "SubAssign" => ("-=", "sub_assign"),
        "MulAssign" => ("*=", "mul_assign"),
        "DivAssign" => ("/=", "div_assign"),
        "RemAssign" => ("%=", "rem_assign"),
        _ => return None,
    })
}

/// A method of one of those traits. `arity` counts the receiver too.
pub fn is_operator_method(name: &str, arity: usize) -> bool {
    let operator: &str = name.strip_suffix("_assign").unwrap_or(name);
    (name, arity) == ("neg", 1) || (arity == 2 && listed(names![add sub mul div rem], operator))
}

pub fn is_assertion(name: &str) -> bool {
    listed(names![assert assert_eq assert_ne], name.strip_prefix("debug_").unwrap_or(name))
}

/// A macro that should only look at its arguments, but for the text that it writes to.
pub fn is_observer(name: &str, call: &syn::Macro) -> bool {
    let has_template = || call.tokens.to_string().contains(['"', '!']);
    let others = names![print println eprint eprintln writeln format panic unreachable todo unimplemented
        matches trace debug info warn error];
    is_assertion(name)
        || listed(others, name)
        || (name == "write" && has_template())
        || (name == "returned" && call.path.leading_colon.is_some())
}

/// A method that starts a chain of iterator adaptors.
pub fn starts_iteration(name: &str) -> bool {
    listed(
        names![iter iter_mut into_iter windows chunks chunks_exact chunks_mut chunks_exact_mut drain values],
        name,
    )
}

/// A method of `Iterator` that gives another iterator.
pub fn is_adaptor(name: &str) -> bool {
    listed(
        names![map filter zip enumerate copied cloned flat_map rev skip take step_by chain cycle flatten
        filter_map scan skip_while take_while map_while inspect],
        name,
    )
}

/// A method or a function that makes an iterator from iterators and closures, and runs none of them.
/// `from_fn` and `successors` are left out: their length is unknown, so `zip` draws from them in one way only.
pub fn is_lazy(name: &str) -> bool {
    is_adaptor(name) || listed(names![into_iter by_ref peekable fuse repeat_with], name)
}

/// The methods of `Iterator` that have a rule, each with its number of parameters.
pub fn iterator_methods() -> impl Iterator<Item = (&'static str, usize)> {
    let by_arity: [&[&str]; 3] = [
        names![by_ref cloned collect copied count cycle enumerate flatten fuse last max min next peekable product
            rev sum unzip],
        names![all any chain filter filter_map find find_map flat_map for_each inspect map map_while max_by max_by_key
            min_by min_by_key nth partition position reduce skip skip_while step_by take take_while try_for_each zip],
        names![fold scan try_fold],
    ];
    (1..).zip(by_arity).flat_map(|(arity, names)| names.iter().map(move |&name| (name, arity)))
}

/// The methods that end a chain, and can be fused with it.
pub fn is_consumer(name: &str) -> bool {
    listed(names![sum product collect fold for_each], name)
}

/// The adaptors that can be fused.
pub fn is_fusable(name: &str) -> bool {
    listed(
        names![zip enumerate copied map filter filter_map flat_map flatten take take_while rev],
        name,
    )
}

/// The methods that start to iterate over shared references.
pub fn shares_items(name: &str) -> bool {
    listed(names![iter windows chunks chunks_exact], name)
}

/// What the bound `Scalar` gives a type parameter, and `Float` does not.
pub fn is_item_of_scalar(name: &str) -> bool {
    listed(
        names![along from_scalar number slopes_at unperturbed vanishes empty_sum empty_product advance admits
        adopt move_by zero_tangent shape_of],
        name,
    )
}

/// What `Float` gives it.
pub fn is_item_of_float(name: &str) -> bool {
    is_float_method(name) && !is_only_on_primitives(name)
        || listed(
            names![nan infinity neg_infinity neg_zero min_value min_positive_value max_value epsilon is_nan
            is_infinite is_finite is_normal is_subnormal is_sign_positive is_sign_negative classify abs_sub
            integer_decode zero one is_zero is_one set_zero set_one from_str_radix to_f32 to_f64 to_i32 to_i64
            to_u32 to_u64 to_isize to_usize],
            name,
        )
}

/// A constant of `f64` or of `f64::consts` that is a float.
pub fn is_float_constant(name: &str) -> bool {
    name.starts_with("FRAC_")
        || listed(
            names![PI TAU E SQRT_2 LN_2 LN_10 LOG2_E LOG10_E EPSILON INFINITY NEG_INFINITY MIN_POSITIVE],
            name,
        )
}

pub fn float_methods() -> impl Iterator<Item = &'static str> {
    [FLOAT_OF_ONE, FLOAT_OF_TWO, FLOAT_OF_THREE, names![powi]].into_iter().flatten().copied()
}

/// A trait of std or of num-traits, in which the name of a float's method means that method.
pub fn is_usual_bound(name: &str) -> bool {
    operator_of_trait(name).is_some()
        || foreign::operators_of(name).next().is_some()
        || listed(
            names![Clone Copy Debug Default Display From Into NumCast PartialEq PartialOrd Send Sized Sync],
            name,
        )
}
