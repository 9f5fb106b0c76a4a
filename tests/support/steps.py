"""An agent's steps, as a file gives them."""


def call(id, name, arguments="{}"):
    return {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}


def step(made, result, remark=""):
    return [
        {"role": "assistant", "content": remark, "tool_calls": [made]},
        {"role": "tool", "tool_call_id": made["id"], "content": result},
    ]
