//! Lists the public members of the classes in a C# file. It reads declarations alone, and never what any code does.

/// A member that other classes can use.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Member {
    /// Its class and its name, and for a method the types of the arguments that it needs, as in `House.IsInside(Point3D,int)`.
    pub signature: String,
    pub is_abstract: bool,
}

/// The members of those classes whose names pass a test.
pub(super) fn members(source: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<Member> {
    let (tokens, mut members) = (tokens(source), Vec::new());
    for (at, pair) in tokens.windows(2).enumerate().filter(|(_, pair)| pair[0] == "class" && is_wanted(pair[1])) {
        let body = tokens[at..].iter().skip_while(|&&token| token != "{").skip(1);
        let (mut depth, mut declaration) = (0, Vec::new());
        for &token in body {
            match token {
                "}" if depth == 0 => break,
                "}" | "]" => depth -= 1,
                "{" | ";" if depth == 0 => {
                    members.extend(member(pair[1], &declaration));
                    declaration.clear();
                    depth += i32::from(token == "{");
                }
                "{" | "[" => depth += 1,
                _ if depth == 0 => declaration.push(token),
                _ => {}
            }
        }
    }
    members
}

/// `declaration` has the tokens before a member's body, less its attributes.
fn member(class: &str, declaration: &[&str]) -> Option<Member> {
    let end = declaration.iter().position(|token| matches!(*token, "(" | "=")).unwrap_or(declaration.len());
    let (head, rest) = declaration.split_at(end);
    let (mut signature, is_abstract) = (format!("{class}.{}", head.last()?), head.contains(&"abstract"));
    if let Some((&"(", rest)) = rest.split_first() {
        let parameters = rest.split(|&token| token == ")").next()?.split(|&token| token == ",");
        let needed = parameters.filter(|parameter| !parameter.contains(&"="));
        // A parameter ends with its type and its name.
        let types: Vec<_> = needed.filter_map(|parameter| parameter.iter().rev().nth(1).copied()).collect();
        signature = format!("{signature}({})", types.join(","));
    }
    (is_abstract || head.contains(&"public") || head.contains(&"internal")).then_some(Member { signature, is_abstract })
}

/// Words and single signs, without comments, directives, strings and characters.
fn tokens(mut rest: &str) -> Vec<&str> {
    let is_in_word = |it: char| it.is_alphanumeric() || it == '_';
    let after = |text: &str, end: &str| text.find(end).map_or(text.len(), |at| at + end.len());
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '/' if rest.starts_with("/*") => 2 + after(&rest[2..], "*/"),
            '/' if rest.starts_with("//") => after(rest, "\n"),
            '#' => after(rest, "\n"),
            '@' if rest.starts_with("@\"") => 1 + verbatim_length(&rest[1..]),
            '"' | '\'' => quoted_length(rest, first),
            _ if first.is_whitespace() => first.len_utf8(),
            _ => {
                let length = rest.find(|it| !is_in_word(it)).unwrap_or(rest.len()).max(first.len_utf8());
                tokens.push(&rest[..length]);
                length
            }
        };
        rest = &rest[length..];
    }
    tokens
}

/// The length of a string in which a backslash is plain, and a quote is written twice.
fn verbatim_length(text: &str) -> usize {
    let mut length = 0;
    while text[length..].starts_with('"') {
        length = text[length + 1..].find('"').map_or(text.len(), |at| length + at + 2);
    }
    length
}

fn quoted_length(text: &str, quote: char) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => _ = characters.next(),
            _ if character == quote || character == '\n' => return at + 1,
            _ => {}
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: &str = r#"
        /* class House { public int Old; } */
        namespace Server { public abstract class House : Multi
        {
            #region It's {
            [CommandProperty(AccessLevel.Owner)] public bool Public { get { return m_Sign != '}'; } }
            public static readonly string[] Names = new string[] { "\"}", @"C:\", @"""\" }; // public int No;
            private bool IsSecret( Mobile m ) { }
            public virtual bool IsInside( Server.Point3D p, ref int height, bool strictly = true ) => Has(p);
            protected abstract void Décor();
            public class Sign { public int Words; }
        }
        class Other { public int Count; } }"#;

    #[test]
    fn only_the_declarations_that_other_classes_can_use_are_listed() {
        let found: Vec<_> = members(SOURCE, |name| name == "House").into_iter().map(|it| it.signature).collect();
        assert_eq!(
            found,
            ["House.Public", "House.Names", "House.IsInside(Point3D,int)", "House.Décor()", "House.Sign"]
        );
    }

    #[test]
    fn a_file_that_is_cut_short_anywhere_lists_no_more() {
        for (end, _) in SOURCE.char_indices() {
            assert!(members(&SOURCE[..end], |name| name == "House").len() <= 5);
        }
    }
}
