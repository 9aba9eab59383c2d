"""Windows, sounds and missing libraries: objects that accept anything, and show nothing."""

import inspect
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from types import FunctionType, MethodType
from typing import Any

from gomoku_edu.feedback.programs.loading.user import User

# These are never really imported, so that no window opens and nothing is heard.
NEVER_REAL = re.compile(
    r"(?i)(pygame|tk|ttk|customtk|pyqt|pyside|kivy|pyglet|pgz|\w*simplegui|wx)\w*|_?curses|turtle"
    r"|arcade|graphics|easygui|guizero|ursina|flet|streamlit|gradio|flask\w*|cv2|matplotlib|pylab"
    r"|pil|playsound|winsound|pyttsx3|msvcrt|keyboard|pynput|pyautogui|webbrowser|ipython"
    r"|ipywidgets|colorama|termcolor|pyfiglet|getpass|rich|tabulate|prettytable"
)


@dataclass
class Screen:
    """What has been done with stand-ins and timers in the load or the call that is now running."""

    user: User | None = None  # nobody clicks during a call
    handlers: list[Callable[..., Any]] = field(default_factory=list)
    timers: list[Callable[[], Any]] = field(default_factory=list)
    touched: str = ""  # a library whose stand-in was called
    trusted: str = ""  # one whose made-up answer was acted on
    waited: bool = False  # did a call look for a click?
    sleeps: int = 0
    set_alarm: bool = False  # a timer, which goes off at once or never


screens = [Screen()]  # the last one is in use


class StandIn:
    """A module, a class, a widget or a constant. It remembers its options and its attributes.

    >>> button = library("tkinter").Button(text="")
    >>> button.config(text="X")
    >>> button["text"], button.cget("text")
    ('X', 'X')
    """

    __module__ = "stand_in"  # so it is saved and put back as the student's own objects are
    _library, _name, _is_made = "a window", "", True
    _parent: "StandIn | None" = None
    options: dict[Any, Any]

    def __new__(cls, /, *_: Any, **__: Any) -> "StandIn":
        self = super().__new__(cls)
        vars(self)["options"] = {}
        return self

    def __init__(self, /, *_: Any, **options: Any) -> None:
        self.options.update(options)

    def __mro_entries__(self, bases: object) -> tuple[type]:
        return (
            type(self._name, (StandIn,), {"_library": self._library, "__module__": "stand_in"}),
        )

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") and name != "__version__":
            raise AttributeError(name)
        found = _part(self, name, is_made=False)
        if not self._is_made or name == "session_state":
            vars(self)[name] = found
        return found

    def __call__(self, /, *given: Any, **named: Any) -> Any:
        screen, name, owner = (
            screens[-1],
            self._name,
            self if self._parent is None else self._parent,
        )
        screen.touched = self._library
        if is_missing(self._library) and not screen.user:
            screen.trusted = self._library
        if len(given) == 1 and type(given[0]) is FunctionType and (self._is_made or "jit" in name):
            return given[0]  # a decorator
        if screen.user:
            screen.user.watch()
            _note_handlers(screen, name, given, named)
        done = _as_a_widget(owner.options, name, given, named)
        if done is NotImplemented:
            done = _as_the_user(screen, owner, name)
        if done is NotImplemented:
            done = _part(self, name, is_made=True)
            done.options.update(named)
            if name.endswith("Var"):
                blank = "" if name == "StringVar" else 0
                done.options["value"] = given[1] if given[1:] else named.get("value", blank)
            elif name.startswith("Q") and name.endswith(("Button", "Label")):
                done.options["text"] = next((it for it in given if type(it) is str), "")
        return done

    def __getitem__(self, key: Any) -> Any:
        default = "" if key == "text" else "normal" if key == "state" else self
        return self.options.get(key, default) if type(key) is not slice else self

    def __setitem__(self, key: Any, value: Any) -> None:
        self.options[key] = value

    def __contains__(self, key: Any) -> bool:
        return key in self.options or key in vars(self)

    def _made_up(self, value: Any) -> Any:
        screens[-1].trusted = self._library
        return value

    def __eq__(self, other: object) -> bool:
        if isinstance(other, StandIn):
            return self is other or not self._is_made and self._name == other._name
        if self._name.isupper():  # a constant, such as tkinter's NORMAL
            return self._name.lower() == other
        return type(self) is StandIn and other is not None and bool(self._made_up(False))

    def __hash__(self) -> int:
        return hash(self._name) if not self._is_made else id(self)

    def __bool__(self) -> bool:
        user, is_question = screens[-1].user, re.match("collide|is|ask|get|button", self._name)
        if is_question or is_missing(self._library):
            return bool(self._made_up(user and user.luck.random() < 0.4))
        return True

    def __lt__(self, other: object) -> bool:
        user = screens[-1].user
        return bool(self._made_up(user and user.luck.random() < 0.7))

    def __add__(self, other: Any) -> Any:
        return other if type(other) is str else self  # a colour's code adds nothing to a text

    def __iter__(self) -> Iterator[Any]:
        return iter([self, self._made_up(self)])

    def __index__(self) -> int:
        is_far = self._name in ("right", "bottom", "width", "height")  # so a click may be inside
        return int(self._made_up(400 if is_far else 1))

    def __format__(self, _: str) -> str:
        return ""

    def __repr__(self) -> str:
        return f"<{self._name or type(self).__name__}>"

    def __instancecheck__(self, thing: object) -> bool:
        return isinstance(thing, StandIn) and thing._name == self._name

    def __exit__(self, *_: object) -> None:
        return None

    __le__ = __gt__ = __ge__ = __lt__
    __radd__ = __add__


for _operator in ["sub", "mul", "truediv", "floordiv", "mod", "or", "and", "neg", "abs", "enter"]:
    for _name in (f"__{_operator}__", f"__r{_operator}__"):
        setattr(StandIn, _name, lambda self, *_: self)


def library(name: str) -> Any:
    module = StandIn()
    vars(module).update(_library=name, _name=name, _is_made=False)
    return module


def is_missing(name: str) -> bool:
    """Does this stand-in take the place of a library that may do real work?"""
    return not NEVER_REAL.fullmatch(name) and name != StandIn._library


def _part(parent: StandIn, name: str, is_made: bool) -> StandIn:
    part = StandIn()
    vars(part).update(_library=parent._library, _name=name, _is_made=is_made)
    part._parent = None if is_made else parent
    return part


def _as_a_widget(options: dict[Any, Any], name: str, given: Any, named: dict[str, Any]) -> Any:
    """Many programs keep their board in the texts of their buttons."""
    if name in ("config", "configure"):
        return options.update(*(it for it in given if type(it) is dict), **named)
    if name == "cget":
        return options.get(given[0], "normal" if given[0] == "state" else "")
    if name == "invoke" and "command" in options:
        return options["command"]()
    if name == "wrapper":  # of curses
        return given[0](StandIn(), *given[1:])
    if name == "colored":
        return given[0]
    if name.startswith("set") and len(given) == 1 and "_" not in name:
        return options.update({name[3:].lower() or "value": given[0]})
    if name == "get" and "textvariable" in options:
        return options["textvariable"].get()
    key = "value" if name == "get" else name.lower().removeprefix("get")
    return options[key] if key in options and not given else NotImplemented


def _note_handlers(screen: Screen, name: str, given: Any, named: dict[str, Any]) -> None:
    for place, value in enumerate([*given, *named.values()]):
        if isinstance(value, FunctionType | MethodType | partial):
            if name.startswith("after") or name in ("ontimer", "singleShot"):
                screen.timers.append(partial(value, *given[place + 1 :] * ("after" in name)))
            elif name != "protocol":
                screen.handlers.append(value)
    if name == "OptionMenu" and given[2:]:  # the last level is usually the strongest
        screen.timers.append(partial(given[1].set, given[-1]))
    if "variable" in named and "value" in named:  # a radio button
        screen.handlers.append(partial(named["variable"].set, named["value"]))


def _as_the_user(screen: Screen, owner: StandIn, name: str) -> Any:
    user, is_event = screen.user, owner._name in ("event", "fastevent")
    if user is None:
        screen.waited |= is_event
        return [] if is_event and name == "get" else NotImplemented
    if name in ("mainloop", "exec", "exec_", "done", "exitonclick", "MainLoop"):
        while True:
            user.wait()
            if screen.timers and user.turns % 4:
                screen.timers.pop(0)()
            elif screen.handlers:  # the newest are on the screen that is showing
                _click(user, user.luck.choice(screen.handlers[-user.luck.choice([3, 9, 999]) :]))
    if is_event and name in ("get", "wait", "poll"):
        user.wait()
        return [_event(user)] if name == "get" else _event(user)
    if name in ("ask", "askstring", "textinput", "getkey") or (name, owner._name) == (
        "get",
        "Entry",
    ):
        return user.answer()
    if name in ("askinteger", "numinput", "getch", "getMouse", "waitKey", "read"):
        user.wait()
        return NotImplemented if name in ("getMouse", "read") else 3
    if owner._name == "mouse":
        return {"get_pos": user.mouse, "get_pressed": (1, 0, 0)}.get(name, NotImplemented)
    return NotImplemented


def _event(user: User) -> StandIn:
    event, pygame = StandIn(), library("pygame")
    kind = user.luck.choice(4 * ["MOUSEBUTTONDOWN"] + ["MOUSEBUTTONUP", "KEYDOWN"])
    key = getattr(pygame, "K_" + user.luck.choice(["1", "2", "3", "SPACE", "RETURN", "x"]))
    vars(event).update(type=getattr(pygame, kind), key=key, button=1, pos=user.mouse)
    vars(event).update(x=user.mouse[0], y=user.mouse[1])
    return event


def _click(user: User, handler: Callable[..., Any]) -> None:
    parameters = inspect.signature(handler).parameters.values()
    needed = sum(it.default is it.empty and it.kind < it.VAR_POSITIONAL for it in parameters)
    handler(*[(), (_event(user),), user.mouse][min(needed, 2)])
