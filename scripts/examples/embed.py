"""Moongrid from Python, through ctypes: a rule is stepped and its board read back.

    python3 embed.py [PATH/libmoongrid.so.0]
"""
import sys
from ctypes import CDLL, POINTER, byref, c_char_p, c_int, c_int64, c_void_p

mg = CDLL(sys.argv[1] if len(sys.argv) > 1 else "libmoongrid.so.0")

# From moongrid/grid.h and moongrid/sim.h: each function's result, then its arguments.
for name, (result, *arguments) in {
    "mg_status_text": (c_char_p, c_int),
    "mg_engine_new": (c_int, POINTER(c_void_p), c_void_p),
    "mg_engine_free": (None, c_void_p),
    "mg_engine_error": (c_char_p, c_void_p),
    "mg_rule_load": (c_int, POINTER(c_void_p), c_void_p, c_char_p),
    "mg_sim_new_text": (c_int, POINTER(c_void_p), c_void_p, c_char_p, c_void_p),
    "mg_sim_step": (c_int, c_void_p, c_int64),
    "mg_sim_text": (c_int, c_void_p, c_char_p, POINTER(c_char_p)),
}.items():
    function = getattr(mg, name)
    function.restype, function.argtypes = result, arguments

engine, rule, sim = c_void_p(), c_void_p(), c_void_p()


def check(status):
    if status != 0:
        cause = mg.mg_engine_error(engine).decode()
        raise RuntimeError(f"{mg.mg_status_text(status).decode()}. {cause}")


def output(name):
    text = c_char_p()
    check(mg.mg_sim_text(sim, name.encode(), byref(text)))
    return text.value.decode()  # a copy: the engine's lasts only until its next call


check(mg.mg_engine_new(byref(engine), None))
try:
    check(mg.mg_rule_load(byref(rule), engine, b"friends4"))
    check(mg.mg_sim_new_text(byref(sim), rule, b"CDE\nAAB\nAAB", None))
    check(mg.mg_sim_step(sim, 1))
    print(output("board"))
    print(output("removed"), "removed")
finally:
    mg.mg_engine_free(engine)  # with its rules and sims
