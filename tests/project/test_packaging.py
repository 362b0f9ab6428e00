"""Installing the package and the library, away from the checkout."""

import json
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from support import (
    BUILD,
    JOB,
    ROOT,
    group,
    labelled,
    table,
    values,
)


def call(*words, **more):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **more)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_of_the_project():
    for name in call("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            Path("project", name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, Path("project", name))
    return Path("project").resolve()


def from_git():
    project = copy_of_the_project()
    for line in (
        "init -q",
        "add -A",
        "-c user.name=test -c user.email=test@example.com commit -qm test",
    ):
        call("git", *line.split(), cwd=project)
    return f"git+{project.as_uri()}"


def from_sdist():
    call(
        sys.executable,
        "-m",
        "build",
        "--sdist",
        "--no-isolation",
        "--outdir",
        "dist",
        copy_of_the_project(),
    )
    return next(Path("dist").glob("*.tar.gz"))


def from_wheel():
    call(
        "sh",
        ROOT / "tools" / "build-wheel",
        Path(sys.executable).parent,
        Path("dist").resolve(),
        cwd=copy_of_the_project(),
    )
    (wheel,) = Path("dist").glob("*-abi3-manylinux*.whl")
    assert "evenhand.libs/libisal" in call(sys.executable, "-m", "zipfile", "-l", wheel)
    return wheel


@pytest.mark.parametrize("source", [from_wheel, from_sdist, from_git])
def test_a_new_environment_audits_a_file(source, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    call(sys.executable, "-m", "venv", "--without-pip", "fresh")
    more = [] if source is from_wheel else ["--no-deps"]  # once is enough for those
    call(sys.executable, "-m", "pip", "--python", "fresh/bin/python", "install", *more, source())
    Path("data.csv").write_text(labelled(a="y y y n", d="y n n n"))
    assert (
        values(
            group(
                json.loads(
                    call("fresh/bin/evenhand", "audit", "data.csv", *JOB.split(), "--format=json")
                ),
                "d",
            )
        )["dpl"]
        == 0.5
    )
    assert (
        call(
            "fresh/bin/python",
            "-c",
            "import evenhand; print(evenhand.audit('data.csv', 'g').verdict)",
        )
        == "inconclusive\n"
    )
    if source is from_wheel:
        call(
            "fresh/bin/evenhand",
            "rebalance",
            "data.csv",
            *JOB.split(),
            "--method=smote",
            "-o",
            "out.parquet",
        )
        assert "rebalanced" in call("fresh/bin/evenhand", "audit", "out.parquet", *JOB.split())


def test_the_oldest_libraries_that_are_allowed(monkeypatch):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    floors = project["dependencies"] + project["optional-dependencies"]["polars"]
    pins = [floor.replace(">=", "==") for floor in floors]
    call(sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile", "-t", "old", *pins)

    monkeypatch.setenv("PYTHONPATH", f"{Path('old').resolve()}:{BUILD / 'site'}")
    tests = [ROOT / "tests" / "python" / name for name in ("test_frames.py", "test_sources.py")]
    call(sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "--basetemp=work", *tests)


def test_the_c_example_builds_against_an_install(monkeypatch):
    prefix, example = Path("prefix").resolve(), ROOT / "examples" / "c"
    call("cmake", "--install", BUILD, "--prefix", prefix)
    libraries = next(prefix.rglob("libevenhand.a")).parent
    monkeypatch.setenv("PKG_CONFIG_PATH", str(libraries / "pkgconfig"))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(libraries))
    call(
        "cc",
        "-std=c11",
        "-pedantic-errors",
        example / "audit.c",
        "-o",
        "by_pkg_config",
        *call("pkg-config", "--cflags", "--libs", "evenhand").split(),
    )
    call("cmake", "-S", example, "-B", "by_cmake", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    call("cmake", "--build", "by_cmake")
    Path("data.csv").write_text(
        table(
            "sex,approved", [("female", y) for y in ("yes", "no", "no", "no")] + [("male", "yes")]
        )
    )
    for program in ("./by_pkg_config", "by_cmake/audit", "by_cmake/audit_static"):
        assert "dpl of female: 0.750" in call(program, "data.csv")
    exported = {
        line.split()[-1]
        for line in call("nm", "-D", "--defined-only", libraries / "libevenhand.so").splitlines()
    }
    assert all(f"{name}(" in (ROOT / "include" / "evenhand.h").read_text() for name in exported)
    assert (prefix / "share/man/man1/evenhand.1").read_text().startswith(".TH EVENHAND")
