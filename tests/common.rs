//! Common characters, against striking letters off one by one.

use inarow::common_characters;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn common(words: &[&str]) -> String {
    common_characters(words).to_string()
}

fn plain<'a>(words: &[Vec<&'a str>]) -> Vec<&'a str> {
    let mut common = words[0].clone();
    for word in &words[1..] {
        let mut left = word.clone();
        common.retain(|letter| {
            left.iter()
                .position(|other| other == letter)
                .map(|at| left.remove(at))
                .is_some()
        });
    }
    common.sort_unstable();
    common
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_words_match_the_plain_method(
        words in prop::collection::vec(prop::collection::vec(prop::sample::select(&["a", "b", "e", "e", "E", "é", "😀", "🇬🇧", "字"][..]), 0..12), 1..5),
        decompose in any::<u8>(),
    ) {
        // Each bit says whether one word spells é as a letter and an accent.
        let spell = |(at, word): (usize, &Vec<&str>)| {
            if decompose >> at & 1 == 1 { word.concat().replace('é', "e\u{301}") } else { word.concat() }
        };
        let found = common_characters(words.iter().enumerate().map(spell));
        prop_assert_eq!(found.iter().collect::<Vec<_>>(), plain(&words));
    }
}

#[test]
fn the_puzzles_of_the_blog() {
    assert_eq!(common(&["bella", "label", "roller"]), "e l l");
    assert_eq!(common(&["cool", "lock", "cook"]), "c o");
    assert_eq!(common(&["cba", "abc"]), "a b c");
}

#[test]
fn characters_are_what_a_reader_sees() {
    assert_eq!(common(&["😀", "😁"]), "");
    assert_eq!(common(&["🇬🇧", "🇧🇪"]), "");
    assert_eq!(common(&["café", "cafe\u{301}"]), "a c f é");
    assert_eq!(common(&["cafe", "cafe\u{301}"]), "a c f");
    assert_eq!(common(&["K", "\u{212a}"]), "K");
    assert_eq!(common(&["\r\n", "é\r\n"]), "\n \r");
}

#[test]
fn an_empty_word_or_list_shares_nothing() {
    assert_eq!(common(&["abc", "", "abc"]), "");
    assert_eq!(common(&[]), "");
}

#[test]
fn counts_do_not_overflow() {
    let words = ["a".repeat(10_000_001), "a".repeat(10_000_000)];
    assert_eq!(common_characters(words).iter().count(), 10_000_000);
}

#[cfg(feature = "cli")]
mod command {
    use crate::support::command::{run, run_with_input};

    #[test]
    fn words_are_read_in_every_form() {
        for text in [
            "bella\nlabel\nroller\n",
            "\u{feff}bella\r\n\r\nlabel, roller",
            r#"("bella", "label", "roller")"#,
            r#"@words = ('bella', 'label', 'roller');"#,
            "[\n  \"b\\u0065lla\",\n  \"label\",\n  \"roller\"\n]\n",
            "(“bella”, “label”, “roller”)",
            "[bella, label, roller]",
        ] {
            assert_eq!(
                run_with_input(&["common"], text).answer(),
                "e l l\n",
                "{text}"
            );
        }
        assert_eq!(
            run(&["common", r#"("bella", "label", "roller")"#]).answer(),
            "e l l\n"
        );
        assert_eq!(run(&["common", "(a)", "(b)"]).answer(), "( )\n");
        assert_eq!(run(&["common", "a", ""]).answer(), "\n");
        assert_eq!(
            run(&["common", r#"["a", ""]"#, "--format", "json"]).answer(),
            "[]\n"
        );
        assert_eq!(
            run(&["common", "b\"a", "a\"", "--format", "json"]).answer(),
            "[\"\\\"\",\"a\"]\n"
        );
        let utf16: Vec<u8> = "\u{feff}café été"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        assert_eq!(run_with_input(&["common"], utf16).answer(), "é\n");
    }

    #[test]
    fn bad_lists_are_refused() {
        for (text, cause) in [
            (r#"["a", "b"#, "word 2"),
            (r#"("a", "#, "cut short"),
            (r#"["\q"]"#, "backslash"),
            ("", "no words"),
            ("[]", "no words"),
        ] {
            let refusal = run_with_input(&["common"], text);
            assert!(
                refusal.code == 1 && refusal.stderr.contains(cause),
                "{refusal:?}"
            );
        }
        assert_eq!(run_with_input(&["common"], b"a\xff b".to_vec()).code, 1);
        assert_eq!(run(&["common", "--file", "no such file"]).code, 4);
    }
}

#[cfg(feature = "cli")]
#[test]
fn quotes_and_separators_are_no_part_of_a_word() {
    use crate::support::command::{run, run_with_input};
    for list in [
        "\"bella\"\r\n\"label\"\r\n\"roller\"\r\n",
        "\"bella\", \"label\", \"the roller\"",
        "'bella';'label';'roller'",
        "bella;label;roller",
        "bella，label，roller",
        "{\"bella\", \"label\", \"roller\"}",
        "words <- c(\"bella\", \"label\", \"roller\")",
    ] {
        assert_eq!(run_with_input(&["common", "-"], list).answer(), "e l l\n");
        if !list.contains('\n') {
            assert_eq!(run(&["common", list]).answer(), "e l l\n", "{list}");
        }
    }
    assert_eq!(
        run_with_input(&["common"], "'tis 'twas").answer(),
        "' s t\n"
    );
    let of = |text| run_with_input(&["common"], text).answer();
    assert_eq!(of("'tis the cats'"), "t\n");
    assert_eq!(of("\"a\"\"b\",\"c\"\"d\""), "\"\n");
    assert_eq!(of("{\"a(b\", \"a(c\"}"), "( a\n");
    assert!(
        run(&["common", "c(NA, \"bella\")"])
            .stderr
            .contains("word 1")
    );
    for list in ["[\"bella\", null]", "{\"bella\": \"label\"}"] {
        let refused = run(&["common", list]);
        assert!(
            refused.code == 1 && refused.stderr.contains("word 2"),
            "{refused:?}"
        );
    }
    assert!(run(&["common", "Cargo.toml"]).stderr.contains("--file"));
}
