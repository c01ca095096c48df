"""SMTP servers on loopback. Prints their ports, then each message as a line of JSON, as Python's own parser reads it."""

import asyncio
import email
import email.policy
import json
import logging
import ssl
import sys

from aiosmtpd.smtp import SMTP, AuthResult

logging.disable()
PASSWORD = sys.argv[1].encode()


class Printer:
    async def handle_DATA(self, server, session, envelope):
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        parts = {it.get_content_type(): it.get_content() for it in message.walk() if not it.is_multipart()}
        headers = {name.lower(): str(value) for name, value in message.items()}
        print(json.dumps({"recipients": envelope.rcpt_tos, "headers": headers, "parts": parts}), flush=True)
        return "250 OK"


def log_in(server, session, envelope, mechanism, login):
    return AuthResult(success=(login.login, login.password) == (b"alerts", PASSWORD), handled=False)


async def main():
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain("server.pem", "server.key")
    guarded = {"tls_context": tls, "require_starttls": True, "auth_required": True, "authenticator": log_in}
    loop, ports = asyncio.get_running_loop(), []
    for options, wrapper in [({}, None), (guarded, None), ({}, tls)]:
        server = await loop.create_server(lambda it=options: SMTP(Printer(), hostname="test", **it), "127.0.0.1", 0, ssl=wrapper)
        ports.append(server.sockets[0].getsockname()[1])
    print(json.dumps(ports), flush=True)
    # The input ends with the test's process.
    await asyncio.to_thread(sys.stdin.read)


asyncio.run(main())
