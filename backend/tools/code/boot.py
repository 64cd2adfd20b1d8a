# Runs one script for execute_code. Hermes sends the script and the results of
# its tool calls on stdin, a line of JSON each. Requests go out among the
# script's output, in pieces that are small enough for a pipe to keep whole.
import sys

sys.path[:] = filter(None, sys.path)  # a json.py in the folder must not stand in for the real one
import json, linecache, os, shlex, threading, time, traceback, types

replies, requests = os.fdopen(os.dup(0), "rb"), os.dup(1)
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
job = json.loads(replies.readline())
turn, owner = threading.Lock(), os.getpid()


def send(**request):
    text = json.dumps(request, default=os.fspath)
    for at in range(0, len(text), 400):
        last = "." if at + 400 >= len(text) else "+"
        os.write(requests, ("\0" + job["mark"] + last + text[at : at + 400] + "\x1f").encode())


def tool(name, order):
    def call(*values, **args):
        if len(values) > len(order):
            raise TypeError("%s takes only %s by position" % (name, ", ".join(order)))
        if os.getpid() != owner:
            raise RuntimeError("tools can be called from threads, but not from other processes")
        args.update(zip(order, values))
        with turn:
            send(tool=name, args=args)
            reply = json.loads(replies.readline())
        if "refused" in reply:
            raise RuntimeError(reply["refused"])
        return reply["result"]

    return call


def retry(function, max_attempts=3, delay=2):
    for attempt in range(max_attempts - 1):
        try:
            return function()
        except Exception:
            time.sleep(delay * 2**attempt)
    return function()


def missing(name):
    fault = AttributeError if name.startswith("_") else ImportError
    raise fault("hermes_tools has no %s here; its tools are: %s" % (name, ", ".join(job["tools"]) or "none"))


module = sys.modules["hermes_tools"] = types.ModuleType("hermes_tools")
vars(module).update({name: tool(name, order) for name, order in job["tools"].items()})
vars(module).update(retry=retry, shell_quote=shlex.quote, json_parse=lambda text: json.loads(text, strict=False))
module.__getattr__ = missing

# The functions above keep their globals only while something holds this module.
boot, script = sys.modules["__main__"], types.ModuleType("__main__")
sys.modules["__main__"] = script
sys.path.insert(0, "")
linecache.cache["script"] = (0, None, job["code"].splitlines(True), "script")
try:
    exec(compile(job["code"], "script", "exec"), vars(script))
except Exception as error:
    with turn:
        send(error="".join(traceback.format_exception(type(error), error, error.__traceback__.tb_next)))
    sys.exit(1)
