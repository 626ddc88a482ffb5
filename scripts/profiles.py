#!/usr/bin/env python3
"""Runs examples as a user's crate, under profiles that build it and `tco` in different ways."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ["even_odd", "lexer", "vm"]

# The compiler inlines across crates only if they are not incremental, as published ones never are.
DEPENDENCIES = (
    'package."*" = { opt-level = 3, debug-assertions = false, incremental = false }'
)
PROFILES = {
    "optimised-dependencies": [DEPENDENCIES],
    "level-1": [DEPENDENCIES, "opt-level = 1"],
    "no-assertions": ["debug-assertions = false", "incremental = false"],
    "small": ['opt-level = "z"', "lto = true", "codegen-units = 1", 'panic = "abort"'],
}


def manifest() -> str:
    lines = ["[package]", 'name = "user"', 'edition = "2024"', "[workspace]"]
    lines += ["[dependencies]", f'tco.path = "{ROOT}"']
    for example in EXAMPLES:
        lines += [
            "[[bin]]",
            f'name = "{example}"',
            f'path = "{ROOT}/examples/{example}.rs"',
        ]
    for name, settings in PROFILES.items():
        lines += [f"[profile.{name}]", 'inherits = "dev"', *settings]
        lines += [f"package.{slow}.opt-level = 0" for slow in ["syn", "tco-macros"]]
    return "\n".join(lines)


def main() -> None:
    package = ROOT / "target/profiles"
    package.mkdir(parents=True, exist_ok=True)
    (package / "Cargo.toml").write_text(manifest())
    for profile in PROFILES:
        for example in EXAMPLES:
            command = [
                "cargo",
                "run",
                "--quiet",
                "--profile",
                profile,
                "--bin",
                example,
            ]
            subprocess.run(command, cwd=package, check=True, stdout=subprocess.DEVNULL)
        print(f"{profile}: {len(EXAMPLES)} examples ran")


if __name__ == "__main__":
    main()
