"""A Gomocup engine, written from the protocol's description. It knows nothing of gomoku_edu.

It takes the first free cell. A test appends lines to a copy, to replace `think` or `END_OF_LINE`.
"""

import sys

END_OF_LINE = "\n"
heard, stones, width, height = [], {}, 0, 0


def say(text):
    sys.stdout.write(text + END_OF_LINE)
    sys.stdout.flush()


def first_free():
    return next((x, y) for y in range(height) for x in range(width) if (x, y) not in stones)


def move_to(x, y):
    stones[x, y] = 1
    say(f"{x},{y}")


def think():
    move_to(*first_free())


def start(*sides):
    global width, height
    width, height = sides[0], sides[-1]
    say("OK")


def read():
    heard.append(input())
    return heard[-1]


def numbers(text):
    return tuple(map(int, text.split(",")))


def main():
    while (line := read()) != "END":
        command, _, rest = line.partition(" ")
        if command in ("START", "RECTSTART"):
            start(*numbers(rest))
        elif command == "BEGIN":
            think()
        elif command == "TURN":
            stones[numbers(rest)] = 2
            think()
        elif command == "BOARD":
            for x, y, owner in map(numbers, iter(read, "DONE")):
                stones[x, y] = owner
            think()
        elif command == "PLAY":
            move_to(*numbers(rest))
        elif command != "INFO":
            say("UNKNOWN")
