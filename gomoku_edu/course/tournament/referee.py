"""One game between two bots. The referee keeps the only board that counts."""

import random
import threading
from contextlib import ExitStack
from dataclasses import dataclass

from gomoku_edu.course.tournament.games import TournamentGame, tournament_game
from gomoku_edu.course.tournament.openings import Opening
from gomoku_edu.rules.chance import is_chance, roll
from gomoku_edu.rules.game import Game
from gomoku_edu.rules.player import Player
from gomoku_edu.running.bots.bot import Bot
from gomoku_edu.running.bots.bot_host import Forfeit, Ticket
from gomoku_edu.running.bots.entrant import Entrant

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
                move = processes[mover].move(game.board, tickets, pairing.seconds)
            except Forfeit as fault:
                faults[bots[mover].name] = str(fault)
            else:
                submit(move)
    names = pairing.x.name, pairing.o.name
    return pairing.number, tournament_game(game, names, faults, len(pairing.opening.moves))


def _start_bot(bot: Entrant, player: Player, pairing: Pairing, cleanup: ExitStack) -> Bot:
    """Start a bot. None of this is on its clock."""
    if bot.fault:
        raise Forfeit(bot.fault)
    process = cleanup.enter_context(Bot(bot))
    try:
        process.load(2 * pairing.seed + (player is Player.O), pairing.search_path)
        process.create(player, pairing.packed_start)
    except Forfeit as fault:
        raise Forfeit(f"could not start: it {fault}") from None
    return process
