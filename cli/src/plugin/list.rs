//! Adds a name to the server's list of assemblies, or takes it out, and leaves every other byte as the owner saved it.

use std::{
    fs,
    io::Write,
    ops::Range,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use swb_files::Target;
use swb_shard::server::layout::STOCK_ASSEMBLY;

pub struct AssemblyList {
    path: PathBuf,
    names: Vec<String>,
    /// The file as it was read, and as it has been edited since.
    original: Vec<u8>,
    bytes: Vec<u8>,
    /// The bytes of the letter `[` in the file's encoding, which show how any ASCII letter is written.
    bracket: &'static [u8],
    /// The text with one byte for each unit of the encoding, and `_` for those that are not ASCII.
    text: Vec<u8>,
    /// The same, with spaces in place of comments.
    json: Vec<u8>,
}

impl AssemblyList {
    pub fn read(path: &Path) -> Result<Self> {
        let names: Vec<String> = swb_shard::json::read(path)?;
        let bytes = fs::read(path).with_context(|| format!("{}: cannot be read", path.display()))?;
        // The names must be those of these very bytes.
        let names_now: Vec<String> = swb_shard::json::read(path)?;
        ensure!(names_now == names, "{}: is being changed; run this again", path.display());
        let bracket: &[u8] = match bytes[..] {
            [0xFE, 0xFF, ..] | [0, ..] => b"\0[",
            [0xFF, 0xFE, ..] | [_, 0, ..] => b"[\0",
            _ => b"[",
        };
        let narrow = |unit: &[u8]| match (bracket, unit) {
            ([_], &[letter]) | ([_, 0], &[letter, 0]) | ([0, _], &[0, letter]) if letter.is_ascii() => letter,
            _ => b'_',
        };
        let text: Vec<u8> = bytes.chunks(bracket.len()).map(narrow).collect();
        let for_stripping = |&letter: &u8| match letter {
            // A comment ends at a line feed, also on the last line and in a file whose lines end with a carriage return.
            b'\r' => b'\n',
            // A comma before a closing bracket would be blanked along with the comments.
            b']' => b'_',
            other => other,
        };
        let mut json: Vec<u8> = text.iter().chain(b"\n").map(for_stripping).collect();
        json_strip_comments::strip_slice(&mut json).with_context(|| format!("{}: not valid JSON", path.display()))?;
        Ok(Self { path: path.into(), names, original: bytes.clone(), bytes, bracket, text, json })
    }

    /// Writes the edits, if there are any. It is an error if the file has changed since it was read.
    pub fn save(self) -> Result<()> {
        if self.bytes != self.original {
            let mut draft = Target::new(&self.path).begin(|| ())?;
            draft.write(|mut file| file.write_all(&self.bytes))?;
            draft.commit_if_unchanged(Some(&self.original))?;
        }
        Ok(())
    }

    pub fn has(&self, name: &str) -> bool {
        self.position_of(name).is_some()
    }

    /// The list with a name at its end, laid out like the one before it, unless it has the name.
    pub fn with(mut self, name: &str) -> Result<Self> {
        if self.has(name) {
            return Ok(self);
        }
        let last = self.entries().pop().with_context(|| {
            format!("{}: lists no assembly; it should have at least {STOCK_ASSEMBLY:?}", self.path.display())
        })?;
        let before = &self.text[..last.start];
        let space = &before[before.trim_ascii_end().len()..];
        let entry = [b",", space, b"\"", name.as_bytes(), b"\""].concat();
        self.splice(last.end..last.end, &entry);
        self.names.push(name.into());
        Ok(self)
    }

    pub fn without(mut self, name: &str) -> Self {
        while let Some(position) = self.position_of(name) {
            let entry = self.entries().swap_remove(position);
            let space = self.text[..entry.start].trim_ascii_end().len();
            // The line break before it stays if it ends a comment.
            let ends_comment = self.json[space - 1] != self.text[space - 1];
            let start = if ends_comment { entry.start } else { space };
            let is_comma = |&at: &usize| self.json[at] == b',';
            if let Some(comma) = (0..entry.start).rev().find(is_comma).filter(|_| position > 0) {
                self.splice(start..entry.end, b"");
                self.splice(comma..comma + 1, b"");
            } else {
                if let Some(comma) = (entry.end..self.text.len()).find(is_comma) {
                    self.splice(comma..comma + 1, b"");
                }
                self.splice(start..entry.end, b"");
            }
            self.names.remove(position);
        }
        self
    }

    /// As on Windows, letter case does not count.
    fn position_of(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|listed| listed.eq_ignore_ascii_case(name))
    }

    /// Where each name is, with its quotes.
    fn entries(&self) -> Vec<Range<usize>> {
        let mut is_escaped = false;
        let is_quote = |&at: &usize| {
            let was_escaped = std::mem::replace(&mut is_escaped, false);
            is_escaped = !was_escaped && self.json[at] == b'\\';
            !was_escaped && self.json[at] == b'"'
        };
        let quotes: Vec<usize> = (0..self.json.len()).filter(is_quote).collect();
        quotes.chunks_exact(2).map(|pair| pair[0]..pair[1] + 1).collect()
    }

    fn splice(&mut self, range: Range<usize>, ascii: &[u8]) {
        let (bracket, width) = (self.bracket, self.bracket.len());
        let encoded = ascii.iter().flat_map(|&letter| bracket.iter().map(move |&it| if it == 0 { 0 } else { letter }));
        self.bytes.splice(range.start * width..range.end * width, encoded);
        self.text.splice(range.clone(), ascii.iter().copied());
        self.json.splice(range, ascii.iter().copied());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(bytes: &[u8]) -> AssemblyList {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, bytes).unwrap();
        AssemblyList::read(file.path()).unwrap()
    }

    fn encodings(text: &str) -> Vec<Vec<u8>> {
        let forms = |text: String| {
            let [little, big] =
                [u16::to_le_bytes, u16::to_be_bytes].map(|to| text.encode_utf16().flat_map(to).collect());
            [text.into_bytes(), little, big]
        };
        [text.to_owned(), format!("\u{FEFF}{text}")].into_iter().flat_map(forms).collect()
    }

    #[test]
    fn a_name_is_added_last_and_its_removal_gives_back_every_byte() {
        for text in [
            "[\n    \"UOContent.dll\"\n]\n",
            "[\"UOContent.dll\"]",
            "[\r\n\t\"UOContent.dll\", // not \"S.dll\"\r\n\t\"Größe, \\\"neu\\\".dll\",\r\n] // [\"S.dll\"]",
            "// ours\r[ /* a, b */ \"UOContent.dll\" /* \"c\" */ , ]",
            "[ // the stock one\n  \"sub\\\\UOContent.dll\" // last\n]",
        ] {
            for bytes in encodings(text) {
                let added = list(&bytes).with("S.dll").unwrap().bytes;
                assert_eq!(list(&added).names, [list(&bytes).names, vec!["S.dll".into()]].concat(), "{text}");
                assert_eq!(list(&added).with("s.DLL").unwrap().bytes, added);
                assert_eq!(list(&added).without("S.dll").bytes, bytes, "{text}");
                assert_eq!(list(&bytes).without("S.dll").bytes, bytes);
            }
        }
    }

    #[test]
    fn a_file_that_changed_since_it_was_read_is_not_overwritten() {
        let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        fs::write(&file, r#"["A.dll"]"#).unwrap();
        let edited = AssemblyList::read(&file).unwrap().with("S.dll").unwrap();
        fs::write(&file, r#"["B.dll"]"#).unwrap();
        assert!(edited.save().unwrap_err().to_string().contains("has changed since it was read"));
        assert_eq!(fs::read_to_string(&file).unwrap(), r#"["B.dll"]"#);
    }

    #[test]
    fn a_name_is_removed_from_wherever_the_owner_has_moved_it() {
        for (text, without) in [
            (r#"["S.dll", "A.dll"]"#, r#"[ "A.dll"]"#),
            (r#"["A.dll", "s.dll", "B.dll", "S.dll",]"#, r#"["A.dll", "B.dll",]"#),
            ("[\"A.dll\", // routes\n\"S.dll\"]", "[\"A.dll\" // routes\n]"),
            (r#"["S.dll"]"#, "[]"),
            (r#"["S.dll",]"#, "[]"),
            (r#"["S.dll", "s.dll" /* , */ , ]"#, "[ /* , */  ]"),
        ] {
            assert_eq!(String::from_utf8(list(text.as_bytes()).without("S.dll").bytes).unwrap(), without);
        }
    }
}
