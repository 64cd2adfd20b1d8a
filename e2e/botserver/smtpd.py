"""aiosmtpd on a Unix socket, with STARTTLS and sign-in. The Go side decides on each mail. It ends with its input."""

import asyncio
import http.client
import ssl
import sys
import urllib.parse

from aiosmtpd.smtp import SMTP, AuthResult

folder, judge, password = sys.argv[1:]


class Handler:
    async def handle_DATA(self, server, session, envelope):
        connection = http.client.HTTPConnection(judge)
        connection.request("POST", "/mail?" + urllib.parse.urlencode({"to": envelope.rcpt_tos}, True), envelope.content)
        return connection.getresponse().read().decode()


def check(server, session, envelope, mechanism, login):
    return AuthResult(success=login.password.decode() == password, handled=False)


async def main():
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(folder + "/tls.pem")
    loop = asyncio.get_running_loop()
    await loop.create_unix_server(
        lambda: SMTP(Handler(), hostname="mx.test", tls_context=tls, require_starttls=True,
                     authenticator=check, auth_required=True, data_size_limit=26_214_400),
        folder + "/smtp",
    )
    await loop.run_in_executor(None, sys.stdin.read)


asyncio.run(main())
