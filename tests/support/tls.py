"""A certificate for a test's own server."""

import subprocess

from tests.support.processes import program


def self_signed(folder):
    """The paths of a certificate for 127.0.0.1, and of its key."""
    certificate, key = str(folder / "certificate.pem"), str(folder / "key.pem")
    command = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test"
    files = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run([program("openssl"), *command.split(), *files], check=True, capture_output=True)
    return certificate, key
