//! Seeded property tests of the parsers, the name index, the packed format and the port bound.

use proptest::prelude::*;
use specbake::instructions::{InstructionTable, PortBalance, PortGroup};
use specbake_gen::Builder;

const TOY: &str = include_str!("../../docs/examples/toy.yml");

fn packed_toy() -> Vec<u8> {
    let source = Builder::from_text("toy.yml", TOY).bake().unwrap().source();
    specbake_testkit::packed_bytes(&source)
}

proptest! {
    #![proptest_config(specbake_testkit::seeded(256))]

    #[test]
    fn any_line_is_answered_alike_in_either_case(
        line in r"(add|ld1|jne|lock |[0-9a-f]{2}:| )+(%rax|rbx|v0\.4s|x1|[-+*,:(){}\[\]$#<>!é ]|8|0x1f|lsl|ptr|qword){0,12}",
    ) {
        let x86 = crate::table(TOY);
        let arm = crate::table("kind: instructions\nisa: aarch64\nports: [0]\nforms: [{form: add x x x, ports: 1*p0}]");
        for table in [x86, arm] {
            prop_assert_eq!(table.lookup(&line), table.lookup(&line.to_ascii_uppercase()));
        }
    }

    #[test]
    fn the_index_holds_its_names_and_no_others(
        names in prop::collection::btree_set("[ab_]{1,40}", 1..60),
        others in prop::collection::vec("[abAB_\x7f]{0,40}", 30),
    ) {
        let listed = names.iter().cloned().collect::<Vec<_>>().join(",");
        let table = crate::table(&format!("kind: instructions\nisa: x86\nports: []\nforms: [{{form: '[{listed}]'}}]"));
        prop_assert!(table.mnemonics().eq(&names));
        let altered = names.iter().flat_map(|name| [name.to_uppercase(), name.replace('_', "\x7f"), format!("{name}a")]);
        for name in altered.chain(others) {
            prop_assert_eq!(table.contains(&name), names.contains(&name.to_ascii_lowercase()));
        }
    }

    #[test]
    fn edited_specs_bake_or_name_a_place(at in 0..TOY.len(), cut in 0..6usize, text in r#"[-\[\]{}|*+,:&'"p0-9a-z \n]{0,4}"#) {
        let spec = format!("{}{text}{}", &TOY[..at], &TOY[(at + cut).min(TOY.len())..]);
        match Builder::from_text("toy.yml", spec).bake() {
            Ok(baked) => prop_assert!(baked.matches(&baked.source())),
            Err(error) => prop_assert!(error.to_string().contains("toy.yml")),
        }
    }

    #[test]
    fn damaged_tables_are_refused_or_answer(damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..40)) {
        let mut bytes = packed_toy();
        for (at, byte) in damage {
            *at.get_mut(&mut bytes) = byte;
        }
        if let Ok(table) = InstructionTable::try_from_packed(bytes.leak()) {
            let forms = table.mnemonics().flat_map(|name| table.forms(name));
            for cost in forms.map(|form| form.cost()).chain(table.lookup("addq $1, (%rax)")) {
                prop_assert!(cost.chains_to_saturate().is_none_or(|chains| chains > 0));
                prop_assert!(cost.port_groups().count() < 3 * 256);
            }
        }
    }

    #[test]
    fn the_port_bound_is_the_densest_set(groups in prop::collection::vec((1..256u64, 1..40u8), 1..12)) {
        let groups: Vec<_> = groups.into_iter().map(|(mask, cycles)| PortGroup::new(mask, f32::from(cycles) / 4.0)).collect();
        let mut balance = PortBalance::default();
        groups.iter().for_each(|&group| balance.add(group));
        let confined = |set: u64| groups.iter().filter(|group| group.mask() & !set == 0).map(PortGroup::cycles).sum::<f32>();
        let densest = (1..256u64).map(|set| confined(set) / set.count_ones() as f32).fold(0.0, f32::max);
        prop_assert!((balance.solve().cycles() - densest).abs() < 1e-4);
        for port in 0..8 {
            prop_assert!(groups.iter().map(|&group| balance.share(group, port)).sum::<f32>() < densest + 1e-3);
        }
    }
}
