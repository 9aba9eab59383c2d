"""Which of a reference's functions are asked for, as far as its text can tell."""

import ast

from gomoku_edu.feedback.programs.loading.searches import Function, functions_of
from gomoku_edu.feedback.programs.loading.source import Program, parsed


def label(function: Function) -> str:
    return f"{function.owner}.{function.name}".lstrip(".")


def parameters(function: Function) -> list[str]:
    arguments = function.node.args
    return [each.arg for each in arguments.posonlyargs + arguments.args]


def required(function: Function) -> list[str]:
    return parameters(function)[: -len(function.node.args.defaults) or None]


def reached(program: Program, function: Function) -> list[Function]:
    return functions_of(program).reached_from(function)


def searches(program: Program, function: Function) -> bool:
    """Is it a search, or does it start one?"""
    return any(each.is_search for each in reached(program, function))


def only_shows(function: Function) -> bool:
    return "print" in function.calls and not function.returns


def listed(program: Program) -> list[str] | None:
    """What `__all__` holds, if there is one."""
    for statement in parsed(program.file, program.sources[program.file]).body:
        match statement:
            case ast.Assign([ast.Name("__all__")], ast.List(names) | ast.Tuple(names)):
                return [str(getattr(name, "value", "")) for name in names]
    return None


def public(program: Program) -> list[Function]:
    """The main file's functions and methods that need no person, and have no leading `_`."""
    return [
        function
        for function in functions_of(program).values()
        if function.file == program.file and not function.is_nested
        if not function.name.startswith("_") and not function.owner.startswith("_")
        if function.is_search or not any(it.asks for it in [function, *reached(program, function)])
    ]


def asked_for(program: Program) -> list[Function]:
    """Those in `__all__`; or else the public ones, but for the helpers. In the file's order."""
    functions = sorted(public(program), key=lambda function: function.node.lineno)
    if (names := listed(program)) is not None:
        return [each for each in functions if (each.owner or each.name) in names]
    documented = [each for each in functions if ast.get_docstring(each.node)]

    def is_helper(function: Function) -> bool:
        callers = [
            it for it in functions if it is not function and function in reached(program, it)
        ]
        partners = [it for it in callers if it in reached(program, function)]
        if function.is_search and partners and partners != callers:  # max_value and min_value
            return True
        return bool(callers) and function not in documented and 2 * len(documented) > len(functions)

    return [each for each in functions if not is_helper(each)]
