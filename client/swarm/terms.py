"""What each term of a report means, for the page to say beside it."""

HEADLINES = {
    "in the world": "Clients playing at the end of the hold.",
    "failed": "Clients that never got into the world.",
    "dropped": "Clients that lost their session after they got in.",
    "longest stall, s": "The longest time in which no ping was answered.",
    "% resent in / out": "Datagrams that were repeats, from and to the server. It estimates loss.",
    "MiB each": "The load generator's memory, for each client.",
    "% core each": "The load generator's CPU time, for each client.",
}

LATENCY = (
    "Milliseconds from when a request was due until it ended. Half took no longer than p50, and 99 "
    "in 100 no longer than p99. One that was never answered counts with the time that it waited."
)
LATENCIES = {
    "ramp_wait": "A login's wait for its turn, behind unfinished ones",
    "login": "From the first packet to the list of characters",
    "create_character": "From that list to a new character",
    "enter_world": "From choosing a character to standing in the world",
    "echo": "A ping, through the server's message handling and back",
    "log_off": "From the request to the end of the session",
    "behaviour": "A wait of the behaviour's own that timed out, or an error that it raised",
    "own timer lateness": "How late the load generator's timers fired; up to 20 is normal",
    "own queue": "How long a message waited inside the load generator",
}
ACTION = "An action, from the call until the game finished it"

STALLS = (
    "Times of a second or more in which no ping was answered. The cause is the server, or the "
    "network, if the load generator kept to its own schedule meanwhile."
)
TIMELINE = (
    "The grey band is the ramp, while clients log in. The hold follows it. A red band is a stall "
    "of the server, and a gold one a stall of the load generator, which is the program that plays "
    "the clients."
)
ERRORS = "Each error's text, after what the client was doing."
THRESHOLDS = "The run passes if no figure is above its limit. --max sets the limits."
FIGURES = {
    **HEADLINES,
    "drops": "Sessions lost, counting each time.",
    "crashed": "Behaviours that raised something other than an action's error.",
    "stall_seconds": HEADLINES["longest stall, s"],
    "failed_actions": "Actions that were refused or timed out.",
    "failed_actions_percent": "The share of finished actions that were refused or timed out.",
    "ramp_seconds": "The time until every client had got in or failed to.",
    "loss_percent": "The share of datagrams that were repeats, in the worse direction.",
    "rss_mib_per_client": HEADLINES["MiB each"],
    "core_percent_per_client": HEADLINES["% core each"],
}
TRAFFIC = (
    "A datagram is one UDP packet, which carries messages or parts of one. A retransmission is a "
    "datagram that was sent again."
)
SETTINGS = "The options of the command."
