//! Which CPU this is.

/// The name of the CPU that the program runs on, if it is one with a table or a stand-in.
///
/// This asks the CPU or the system each time. Of a chip with two sorts of core, it names the big one.
pub fn host() -> Option<&'static str> {
    #[cfg(target_arch = "x86_64")]
    {
        let cpuid = raw_cpuid::CpuId::new();
        let (vendor, id) = (cpuid.get_vendor_info()?, cpuid.get_feature_info()?);
        x86(vendor.as_str(), id.family_id(), id.model_id(), id.stepping_id())
    }
    #[cfg(all(target_arch = "aarch64", target_os = "linux", feature = "std"))]
    {
        let midr =
            std::fs::read_to_string("/sys/devices/system/cpu/cpu0/regs/identification/midr_el1")
                .ok()?;
        aarch64(u64::from_str_radix(midr.trim().trim_start_matches("0x"), 16).ok()?)
    }
    #[cfg(not(any(
        target_arch = "x86_64",
        all(target_arch = "aarch64", target_os = "linux", feature = "std")
    )))]
    {
        cfg!(all(target_arch = "aarch64", target_os = "macos")).then_some("apple-m1")
    }
}

#[cfg(any(target_arch = "x86_64", test))]
fn x86(vendor: &str, family: u8, model: u8, stepping: u8) -> Option<&'static str> {
    Some(match (vendor, family, model) {
        ("GenuineIntel", 6, 0x3c | 0x3f | 0x45 | 0x46) => "haswell",
        ("GenuineIntel", 6, 0x3d | 0x47 | 0x4f | 0x56) => "broadwell",
        ("GenuineIntel", 6, 0x4e | 0x5e | 0x8e | 0x9e | 0xa5 | 0xa6) => "skylake",
        ("GenuineIntel", 6, 0x55) => match stepping {
            ..5 => "skylake-avx512",
            5..10 => "cascadelake",
            _ => "cooperlake",
        },
        ("GenuineIntel", 6, 0x6a | 0x6c) => "icelake-server",
        ("GenuineIntel", 6, 0x7d | 0x7e) => "icelake-client",
        ("GenuineIntel", 6, 0x8c | 0x8d) => "tigerlake",
        ("GenuineIntel", 6, 0xa7) => "rocketlake",
        ("GenuineIntel", 6, 0x97 | 0x9a) => "alderlake",
        ("GenuineIntel", 6, 0xb7 | 0xba | 0xbf) => "raptorlake",
        ("GenuineIntel", 6, 0xaa | 0xac | 0xb5) => "meteorlake",
        ("GenuineIntel", 6, 0xc5 | 0xc6) => "arrowlake",
        ("GenuineIntel", 6, 0xbd) => "lunarlake",
        ("GenuineIntel", 6, 0xcc) => "pantherlake",
        ("GenuineIntel", 6, 0xbe) => "gracemont",
        ("GenuineIntel", 6, 0xaf) => "sierraforest",
        ("GenuineIntel", 6, 0xb6) => "grandridge",
        ("GenuineIntel", 6, 0xdd) => "clearwaterforest",
        ("GenuineIntel", 6, 0x8f) => "sapphirerapids",
        ("GenuineIntel", 6, 0xcf) => "emeraldrapids",
        ("GenuineIntel", 6, 0xad | 0xae) => "graniterapids",
        ("AuthenticAMD", 0x17, ..0x30) => "znver1",
        ("AuthenticAMD", 0x17, _) => "znver2",
        ("AuthenticAMD", 0x19, ..0x10 | 0x20..0x60) => "znver3",
        ("AuthenticAMD", 0x19, _) => "znver4",
        ("AuthenticAMD", 0x1a, _) => "znver5",
        _ => return None,
    })
}

/// From the main ID register, which holds the implementer and the part number.
#[cfg(any(all(target_arch = "aarch64", target_os = "linux", feature = "std"), test))]
fn aarch64(midr: u64) -> Option<&'static str> {
    Some(match (midr >> 24 & 0xff, midr >> 4 & 0xfff) {
        (0x41, 0xd0c) => "neoverse-n1",
        (0x41, 0xd49) => "neoverse-n2",
        (0x41, 0xd40) => "neoverse-v1",
        (0x41, 0xd4f) => "neoverse-v2",
        (0x41, 0xd8e) => "neoverse-n3",
        (0x41, 0xd84) => "neoverse-v3",
        (0x41, 0xd83) => "neoverse-v3ae",
        (0x41, 0xd0b) => "cortex-a76",
        (0x6d, 0xd49) => "cobalt-100",
        (0x46, 0x001) => "a64fx",
        (0x43, 0x0af) | (0x42, 0x516) => "thunderx2t99",
        (0x61, _) => "apple-m1",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_cores_of_one_family_apart() {
        assert_eq!(
            [1, 0x11].map(|model| x86("AuthenticAMD", 0x19, model, 1)),
            [Some("znver3"), Some("znver4")]
        );
        assert_eq!(x86("GenuineIntel", 6, 0x55, 7), Some("cascadelake"));
        assert_eq!([aarch64(0x410f_d4f0), aarch64(0x410f_d030)], [Some("neoverse-v2"), None]);
    }

    #[test]
    fn every_detected_name_has_a_table() {
        for (vendor, family) in
            [("GenuineIntel", 6), ("AuthenticAMD", 0x17), ("AuthenticAMD", 0x19)]
        {
            let mut names = (0..=255).filter_map(|model| x86(vendor, family, model, 11));
            assert!(names.all(|name| crate::core_for(name).is_some()));
        }
    }
}
