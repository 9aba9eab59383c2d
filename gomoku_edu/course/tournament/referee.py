"""One game between two bots. The referee keeps the only board that counts."""

import random
import threading
from contextlib import ExitStack
from dataclasses import dataclass

from gomoku_edu.course.tournament.bot import Bot, Forfeit
from gomoku_edu.course.tournament.entrants import LOADING_SECONDS, Entrant
from gomoku_edu.course.tournament.games import TournamentGame, tournament_game
from gomoku_edu.course.tournament.openings import Opening
from gomoku_edu.rules.chance import is_chance, roll
from gomoku_edu.rules.errors import IllegalMoveError
from gomoku_edu.rules.game import Game
from gomoku_edu.rules.player import Player
from gomoku_edu.running.bot_host import Ticket

MOST_MOVES = 2000  # a game that goes on for longer is a draw


@dataclass(frozen=True)
class Pairing:
    """All that one game needs. `cancelled` cannot travel to a cluster, and is None there."""

    number: int
    x: Entrant
    o: Entrant
    opening: Opening
    packed_start: bytes
    seconds: float
    seed: int
    search_path: list[str]
    cancelled: threading.Event | None


def play_game(pairing: Pairing) -> tuple[int, TournamentGame]:
    """Both bots start afresh, so nothing that goes wrong here can reach another game."""
    bots = {Player.X: pairing.x, Player.O: pairing.o}
    game, tickets, dice = Game(pairing.opening.start), [], random.Random(pairing.seed)

    def submit(move: object) -> None:
        tickets.append(Ticket.of(game.board, move))
        game.submit_move(game.board.to_move, move)

    for move in pairing.opening.moves:
        submit(move)
    processes, faults = {}, {}
    with ExitStack() as cleanup:
        for player, bot in bots.items():
            try:
                processes[player] = _start_bot(bot, player, pairing, cleanup)
            except Forfeit as fault:
                faults[bot.name] = str(fault)
        while not (faults or game.board.is_over) and len(tickets) < MOST_MOVES:
            if pairing.cancelled and pairing.cancelled.is_set():
                break
            if is_chance(game.board):
                submit(roll(game.board, dice))
                continue
            mover = game.board.to_move
            try:
                ticket = processes[mover].ask("move", tickets, seconds=pairing.seconds)
                move = ticket.move_in(game.board)
            except Forfeit as fault:
                faults[bots[mover].name] = str(fault)
            except IllegalMoveError as error:  # it has tampered with its own copy of the game
                faults[bots[mover].name] = f"played an illegal move: {error}"
            else:
                submit(move)
    return pairing.number, tournament_game(game, (pairing.x.name, pairing.o.name), faults)


def _start_bot(bot: Entrant, player: Player, pairing: Pairing, cleanup: ExitStack) -> Bot:
    """Start a bot. None of this is on its clock."""
    if bot.fault:
        raise Forfeit(bot.fault)
    process = cleanup.enter_context(Bot(bot.files))
    try:
        bot.load(process, 2 * pairing.seed + (player is Player.O), pairing.search_path)
        process.ask("create", bot.maker, player, pairing.packed_start, seconds=LOADING_SECONDS)
    except Forfeit as fault:
        raise Forfeit(f"could not start: it {fault}") from None
    return process
