//! A file as a list of words, and the parts of that which make up an item.

pub(super) fn functions<'a>(words: &'a [&'a str]) -> impl Iterator<Item = &'a str> {
    words.windows(2).filter(|pair| pair[0] == "fn").map(|pair| pair[1])
}

/// The words up to the end of the first block.
pub(super) fn item<'a>(words: &'a [&'a str]) -> &'a [&'a str] {
    let mut depth: isize = 0;
    let ends = |word: &&str| {
        depth += isize::from(*word == "{") - isize::from(*word == "}");
        *word == "}" && depth <= 0
    };
    &words[..words.iter().position(ends).unwrap_or(words.len())]
}

/// Each `name` that the import at the start of `words` takes from a module `name`, and does not rename.
pub(super) fn own_namesakes<'t>(words: &[&'t str]) -> Vec<&'t str> {
    let import: &[&str] = words.split_inclusive(|word| *word == ";").next().unwrap_or_default();
    let leaves = import.windows(2).filter(|pair| [",", "}", ";"].contains(&pair[1]));
    leaves
        .map(|pair| pair[0])
        .filter(|name| import.windows(2).any(|pair| pair == [name, "::"]))
        .collect()
}

/// The words since the last item.
pub(super) fn attributes<'a>(words: &'a [&'a str]) -> &'a [&'a str] {
    words.rsplit(|word| ["}", ";", "{"].contains(word)).next().unwrap_or_default()
}

/// Whether the attributes at the end of `words` have this library's.
pub(super) fn is_annotated(words: &[&str]) -> bool {
    attributes(words).contains(&"differentiable")
}

/// Names, `::` and single signs, without comments and strings.
pub(super) fn words(text: &str) -> Vec<&str> {
    let (bytes, mut words, mut at) = (text.as_bytes(), Vec::new(), 0);
    let is_letter =
        |byte: u8| matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | 128..);
    while at < bytes.len() {
        let start: usize = at;
        at += 1;
        match bytes[start..] {
            [b' ' | b'\n' | b'\r' | b'\t', ..] => {}
            [b'/', b'/', ..] => at += text[at..].find('\n').unwrap_or(text.len()),
            [b'/', b'*', ..] => at = start + comment(&bytes[start..]),
            [b'r', ..] | [b'b' | b'c', b'r', ..]
                if let Some(length) = raw_string(&text[start..]) =>
            {
                at = start + length
            }
            [b'\'', b'\\', _, b'\'', ..] => at += 3,
            [b'\'', _, b'\'', ..] => at += 2,
            [b'"', ..] => {
                while at < bytes.len() && bytes[at] != b'"' {
                    at += 1 + usize::from(bytes[at] == b'\\');
                }
                at += 1;
            }
            [b':', b':', ..] => {
                at += 1;
                words.push("::");
            }
            _ => {
                while is_letter(bytes[start]) && at < bytes.len() && is_letter(bytes[at]) {
                    at += 1;
                }
                words.extend(text.get(start..at));
            }
        }
    }
    words
}

/// The words up to a body, or to the end of a declaration.
pub(super) fn header<'a>(words: &'a [&'a str]) -> &'a [&'a str] {
    let mut brackets: isize = 0;
    let ends = |word: &&str| {
        brackets += isize::from(["[", "("].contains(word)) - isize::from(["]", ")"].contains(word));
        ["{", ";"].contains(word) && brackets <= 0
    };
    &words[..words.iter().position(ends).unwrap_or(words.len())]
}

/// The positions of the words in so many angle brackets.
pub(super) fn at_depth(words: &[&str], wanted: isize) -> impl Iterator<Item = usize> {
    let mut depth: isize = 0;
    (0..words.len()).filter(move |&at| {
        let closes: bool = words[at] == ">" && !words[..at].ends_with(&["-"]);
        let step: isize = isize::from(words[at] == "<") - isize::from(closes);
        depth += step;
        step == 0 && depth == wanted
    })
}

/// The length of the raw string that `text` starts with.
fn raw_string(text: &str) -> Option<usize> {
    let marked: &str = text.split_once('r')?.1;
    let quoted: &str = marked.trim_start_matches('#');
    let end: String = format!("\"{}", &marked[..marked.len() - quoted.len()]);
    let rest: &str = quoted.strip_prefix('"')?.split_once(&end)?.1;
    Some(text.len() - rest.len())
}

/// The parts of the list that `words` open, and how many words that has with its brackets.
pub(super) fn list<'a>(words: &'a [&'a str]) -> (Vec<&'a [&'a str]>, usize) {
    let (mut parts, mut depth, mut start): (Vec<&[&str]>, isize, usize) = (Vec::new(), 0, 1);
    for (at, &word) in words.iter().enumerate() {
        let closes: bool =
            [")", "]", "}"].contains(&word) || word == ">" && !words[..at].ends_with(&["-"]);
        depth += isize::from(["(", "[", "{", "<"].contains(&word)) - isize::from(closes);
        if depth <= 0 || (depth == 1 && word == ",") {
            parts.extend((start < at).then(|| &words[start..at]));
            start = at + 1;
        }
        if depth <= 0 {
            return (parts, at + 1);
        }
    }
    (Vec::new(), words.len())
}

pub(super) fn starts_item(before: &[&str]) -> bool {
    matches!(before, [] | [.., "{" | "}" | ";" | "]" | "(" | "*" | "unsafe"])
}

/// The length of the block comment that `text` starts with. Others may nest in it.
fn comment(text: &[u8]) -> usize {
    let (mut depth, mut at): (usize, usize) = (1, 2);
    while depth > 0 && at < text.len() {
        (depth, at) = match text[at..] {
            [b'/', b'*', ..] => (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    at
}

/// How many words the brackets that `words` open have.
pub(super) fn group(words: &[&str]) -> usize {
    let mut depth: isize = 0;
    let ends = |word: &&str| {
        depth += isize::from(["(", "[", "{"].contains(word))
            - isize::from([")", "]", "}"].contains(word));
        depth <= 0
    };
    words.iter().position(ends).map_or(words.len(), |last| last + 1)
}
