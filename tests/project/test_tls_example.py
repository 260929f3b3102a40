"""examples/tls/, against OpenSSL's s_server and some servers that misbehave, all on loopback."""

import contextlib
import importlib
import os
import pty
import random
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from kemsoc.support.tools import riscv_tool
from outside.openssl import openssl_in

CONNECT = Path(__file__).parents[2] / "examples" / "tls" / "connect.py"
NAMES = "DNS:localhost,IP:127.0.0.1,IP:::1"
HEADER = b"HTTP/1.0 200 ok\r\n\r\n"
slow = pytest.mark.slow


def connect(server, ca, *options, stdout=subprocess.PIPE, python=(sys.executable,)):
    command = [*python, CONNECT, server, "--ca", ca, *options]
    done = subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, timeout=1800, check=False)
    done.stderr = done.stderr.decode()
    print(done.stderr)
    assert "Traceback" not in done.stderr
    return done


def assert_fails(done, cause, status=1):
    assert done.returncode == status, done.stderr
    assert cause in done.stderr.splitlines()[-1]


def cycles_of(done):
    assert done.returncode == 0, done.stderr
    return int(re.search(r"X25519MLKEM768 .* took (\d+) cycles", done.stderr)[1])


class Site:
    """A folder of certificates, in which NAME.pem has the key NAME.key, and servers for them."""

    def __init__(self, folder):
        self.folder, self.openssl = folder, openssl_in(folder)
        self.ca = self.authority("ca")

    def authority(self, name, *options, key="ML-DSA-65", subject=None):
        files = ["-keyout", f"{name}.key", "-out", f"{name}.pem"]
        subject = f"/CN={subject or name}"
        self.openssl("req", "-x509", "-newkey", key, "-nodes", "-subj", subject, *files, *options)
        return self.folder / f"{name}.pem"

    def leaf(self, *options, name="leaf", by="ca", names=NAMES, key="ML-DSA-65"):
        options += ("-CA", f"{by}.pem", "-CAkey", f"{by}.key")
        options += ("-addext", "basicConstraints=CA:FALSE")
        options += ("-addext", f"subjectAltName={names}") if names else ()
        return self.authority(name, *options, key=key, subject="localhost" * (name == "leaf"))

    @contextlib.contextmanager
    def server(self, *options, host="127.0.0.1", name="leaf", mode=("-www",)):
        """Yield the port, and the process."""
        program = os.environ.get("KEMSOC_OPENSSL") or "openssl"
        command = [program, "s_server", "-accept", f"{host}:0", *mode, *options]
        command += ["-cert", f"{name}.pem", "-key", f"{name}.key"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, cwd=self.folder, **pipes) as process:
            try:
                line = next(line for line in process.stdout if line.startswith(b"ACCEPT"))
                yield int(line.rpartition(b":")[2]), process
            finally:
                process.kill()

    def fetch(self, *options, host="127.0.0.1", client=(), ca=None, **settings):
        with self.server(*options, **settings) as (port, _):
            return connect(f"{host}:{port}", ca or self.ca, *client)

    def fetch_reply(self, reply, tamper=None, **settings):
        """Without -www, s_server sends its input. `tamper` changes its records on their way."""
        with self.server(mode=()) as (port, process):

            def answer():
                if any(line.startswith(b"GET / ") for line in process.stdout):
                    process.stdin.write(reply)
                    process.stdin.close()

            threading.Thread(target=answer, daemon=True).start()
            with listening(lambda client: relay(client, port, tamper)) as server:
                return connect(server, self.ca, **settings)


@pytest.fixture
def site(tmp_path):
    if not shutil.which("cargo"):
        pytest.skip("cargo, which fetches wolfSSL, is not on PATH")
    return Site(tmp_path)


@contextlib.contextmanager
def listening(serve):
    """Yield the HOST:PORT of a server that gives each connection to `serve`."""

    def accept():
        with contextlib.suppress(OSError):
            while True:
                with listener.accept()[0] as client, contextlib.suppress(OSError):
                    serve(client)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, daemon=True).start()
        yield f"127.0.0.1:{listener.getsockname()[1]}"
        listener.shutdown(socket.SHUT_RDWR)


def relay(client, port, tamper):
    """Pass records on. `tamper` returns the server's record, another, or nothing to hang up."""

    def upstream():
        with contextlib.suppress(OSError):
            while data := client.recv(4096):
                server.sendall(data)

    with socket.create_connection(("127.0.0.1", port)) as server, server.makefile("rb") as stream:
        threading.Thread(target=upstream, daemon=True).start()
        while header := stream.read(5):
            record = header + stream.read(int.from_bytes(header[3:], "big"))
            if not (record := tamper(record) if tamper else record):
                break
            client.sendall(record)
        client.shutdown(socket.SHUT_WR)


def without_alerts(record):
    """An encrypted alert has 2 bytes, its type and a tag, behind the header."""
    return None if len(record) == 5 + 2 + 1 + 16 else record


@pytest.mark.parametrize(
    ("server", "contents", "cause"),
    [
        ("::1:443", b"", "is not HOST:PORT"),
        ("localhost:65536", b"", "is not HOST:PORT"),
        ("a\r\nb:443", b"", "neither a domain name nor an IP address"),
        ("127.0.0.1%..:443", b"", "neither a domain name nor an IP address"),
        ("printer:443", b"", "cannot check the name"),
        ("[::1]:443", b"\x30\x03\x02\x01", "is not a certificate"),
        ("localhost:443", b"-----BEGIN CERTIFICATE-----\nAAAA", "cut short"),
    ],
)
def test_bad_arguments_are_named(tmp_path, monkeypatch, capsys, server, contents, cause):
    monkeypatch.syspath_prepend(CONNECT.parent)
    (tmp_path / "ca").write_bytes(contents)
    assert importlib.import_module("command").main([server, "--ca", str(tmp_path / "ca")]) == 2
    assert cause in capsys.readouterr().err


def test_a_python_without_kemsoc_hands_over_to_the_checkouts(tmp_path):
    if not (CONNECT.parents[2] / ".venv" / ".stamps").is_dir():
        pytest.skip("./kemsoc has not set this checkout up")
    # -S hides all installed packages.
    done = connect("localhost:1", tmp_path / "absent", python=[sys._base_executable, "-S"])
    assert_fails(done, "absent", status=2)


@slow
def test_missing_cargo_is_named(site, monkeypatch):
    (tools := site.folder / "bin").mkdir()
    (tools / "riscv64-unknown-elf-gcc").symlink_to(riscv_tool("gcc"))
    monkeypatch.setenv("PATH", str(tools))
    monkeypatch.setenv("KEMSOC_CACHE", str(site.folder / "cache"))
    with listening(lambda client: client.recv(1)) as server:
        assert_fails(connect(server, site.ca), "cargo was not found: install")


@slow
def test_the_engine_is_ten_times_as_fast_as_software(site):
    site.leaf()
    software = cycles_of(site.fetch(client=["--coupling", "sw"]))
    for coupling in ("si", "dma", "si-mem"):
        done = site.fetch("-groups", "X25519MLKEM768", client=["--coupling", coupling])
        assert 10 * cycles_of(done) < software
        assert done.stdout.startswith(b"HTTP/1.0 200 ok")
        assert done.stdout.rstrip().endswith(b"</HTML>")


@slow
def test_the_profiler_agrees_with_the_count_on_the_board(site):
    site.leaf()
    done = site.fetch(host="localhost", client=["--profile"])
    total = int(done.stderr.splitlines()[-1].split()[0].replace(",", ""))
    assert total == pytest.approx(cycles_of(done), rel=0.02)
    assert "ml_dsa_65_crypto_sign_verify" in done.stderr


@slow
def test_ml_dsa_44_with_aes_and_an_authority_in_der(site):
    site.authority("small", key="ML-DSA-44")
    site.leaf(by="small", key="ML-DSA-44")
    site.openssl("x509", "-in", "small.pem", "-outform", "DER", "-out", "small.der")
    done = site.fetch("-ciphersuites", "TLS_AES_128_GCM_SHA256", ca=site.folder / "small.der")
    assert cycles_of(done) < 20_000_000
    assert b"Cipher is TLS_AES_128_GCM_SHA256" in done.stdout


@slow
def test_a_chain_of_ml_dsa_87_under_a_bundle(site):
    root = site.authority("root", key="ML-DSA-87")
    middle = site.authority("middle", "-CA", "root.pem", "-CAkey", "root.key", key="ML-DSA-87")
    site.leaf(by="middle", key="ML-DSA-87")
    old = site.authority("old", "-not_before", "20010101000000Z", "-not_after", "20020101000000Z")
    parts = (site.authority("classic", key="ED25519"), old, site.ca, root)
    (bundle := site.folder / "bundle").write_text("".join(part.read_text() for part in parts))
    (site.folder / "chain").write_text(middle.read_text() + root.read_text())
    done = site.fetch("-cert_chain", "chain", ca=bundle)
    assert cycles_of(done)
    assert "left out: the certificate has expired" in done.stderr


@slow
def test_a_self_signed_certificate_over_ipv6(site):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this computer has no IPv6 loopback")
    own = site.authority("own", "-addext", "subjectAltName=IP:::1")
    with site.server(host="[::1]", name="own") as (port, _):
        assert cycles_of(connect(f"[::1]:{port}", own))


def hours_from_now(hours):
    return time.strftime("%Y%m%d%H%M%SZ", time.gmtime(time.time() + 3600 * hours))


@slow
@pytest.mark.parametrize(
    ("host", "names", "hours", "cause"),
    [
        ("localhost", "DNS:other.example,IP:127.0.0.1", (-1, 9), "not for this name"),
        ("localhost", None, (-1, 9), "not for this name"),  # Its common name is localhost.
        ("127.0.0.1", "DNS:127.0.0.1,IP:127.0.0.2", (-1, 9), "not for this IP address"),
        ("127.0.0.1", NAMES, (-9, -0.1), "has expired"),
        ("127.0.0.1", NAMES, (0.9, 9), "not yet valid"),
    ],
)
def test_a_wrong_certificate_is_refused(site, host, names, hours, cause):
    start, end = map(hours_from_now, hours)
    site.leaf("-not_before", start, "-not_after", end, names=names)
    done = site.fetch(host=host)
    assert_fails(done, cause)
    assert done.stdout == b""


@slow
@pytest.mark.parametrize("subject", ["another", "ca"])
def test_another_authority_is_refused_even_under_the_same_name(site, subject):
    # With the same key identifier too, only the signature tells the two apart.
    identifier = ("-addext", "subjectKeyIdentifier=" + subject.encode().hex())
    site.authority("ca", "-addext", "subjectKeyIdentifier=" + b"ca".hex())
    site.authority("another", *identifier, subject=subject)
    site.leaf(by="another")
    cause = "does not bear the signature" if subject == "ca" else "not from a trusted authority"
    assert_fails(site.fetch(), cause)


@slow
def test_a_certificate_for_clients_only_is_refused(site):
    site.leaf("-addext", "extendedKeyUsage=clientAuth")
    assert_fails(site.fetch(), "not meant for a server")


@slow
def test_a_leaf_cannot_act_as_an_authority(site):
    site.leaf(name="customer", names="DNS:customer.example")
    site.leaf(by="customer")
    assert_fails(site.fetch("-cert_chain", "customer.pem"), "the handshake failed")


@slow
@pytest.mark.parametrize(
    ("options", "cause"),
    [(["-groups", "X25519"], "needs the group X25519MLKEM768"), (["-tls1_2"], "speak TLS 1.3")],
)
def test_a_server_that_lacks_what_we_offer(site, options, cause):
    site.leaf()
    assert_fails(site.fetch(*options), cause)


@slow
def test_a_refused_connection(site):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        assert_fails(connect(f"127.0.0.1:{unheard.getsockname()[1]}", site.ca), "refused")


@slow
@pytest.mark.parametrize(
    ("serve", "cause"),
    [
        (lambda client: None, "closed the connection"),
        (lambda client: client.makefile("rb").read(), "timed out after waiting 1 s"),
        (lambda client: client.recv(1) and client.send(b"HTTP/1.0 400 Bad\r\n"), "speak TLS"),
    ],
    ids=["closes", "silent", "plain"],
)
def test_a_server_without_tls(site, serve, cause):
    with listening(serve) as server:
        assert_fails(connect(server, site.ca, "--timeout", "1"), cause)


@slow
def test_a_long_reply_arrives_unchanged_whatever_it_holds(site):
    site.leaf()
    # This takes three records, and begins with the frames of a note and of the end.
    body = b"N\4\0fakeD\0\0" + random.Random(1).randbytes(33_000)
    reply = b"HTTP/1.0 200 ok\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body)
    done = site.fetch_reply(reply, without_alerts)
    assert (done.returncode, done.stdout) == (0, reply)
    assert "fake" not in done.stderr


@slow
@pytest.mark.parametrize(
    ("reply", "tamper"),
    [(HEADER + b"half", without_alerts), (b"HTTP/1.0 200\r\ncontent-length: 5\r\n\r\nhalf", None)],
    ids=["no close_notify", "short of its length"],
)
def test_a_reply_that_is_cut_short_fails(site, reply, tamper):
    site.leaf()
    done = site.fetch_reply(reply, tamper)
    assert_fails(done, "the reply is cut short")
    assert done.stdout == reply


@slow
def test_a_reader_that_leaves_ends_the_client_quietly(site):
    site.leaf()
    with subprocess.Popen(["head", "-n", "1"], stdin=subprocess.PIPE) as head:
        done = site.fetch_reply(HEADER + bytes(33_000), stdout=head.stdin)
    assert_fails(done, "the handshake took", status=141)


@slow
def test_a_changed_record_is_refused(site):
    site.leaf()
    done = site.fetch_reply(HEADER, lambda r: r[:-1] + bytes([r[-1] ^ (len(r) > 3000)]))
    assert_fails(done, "a record was changed")


@slow
def test_a_terminal_gets_no_control_character_from_the_server(site):
    site.leaf()
    master, terminal = pty.openpty()
    with open(master, "rb", buffering=0) as screen, open(terminal, "wb") as output:
        site.fetch_reply(HEADER + b"\x1b[1Aerror: forged\n", stdout=output)
        assert b"\\x1b[1Aerror" in screen.read(4096)
