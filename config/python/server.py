"""The Agent Server, with a few corrections. It takes the server's own arguments."""

import contextlib
import logging
import threading

# Before the imports, which would otherwise add a handler that wraps at 80 columns and cuts keys past masking.
logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")

from openhands.agent_server.__main__ import main
from openhands.agent_server.event_service import EventService
from openhands.sdk.agent.acp_agent import ACPAgent
from openhands.sdk.conversation.impl.local_conversation import LocalConversation
from openhands.sdk.conversation.state import ConversationExecutionStatus, ConversationState
from openhands.sdk.event import ActionEvent, MessageEvent, ObservationBaseEvent
from openhands.sdk.event.conversation_state import ConversationStateUpdateEvent
from openhands.sdk.extensions.installation.metadata import InstallationMetadata
from openhands.sdk.skills import execute


def leave_folders_alone():
    """The server would run `git init` in every working folder that is not a repository."""
    EventService._ensure_workspace_is_git_repo = staticmethod(lambda *_, **__: None)


def keep_calls_with_their_results():
    """Loading a conversation drops a call that waits for approval from the model's view of it.

    Once the call is answered, the model would get a result without its call, which providers refuse.
    """
    cached_view = ConversationState.view.fget

    def view(state):
        events = cached_view(state).events
        if events and isinstance(events[-1], ObservationBaseEvent):
            calls = (event.tool_call_id for event in reversed(events) if isinstance(event, ActionEvent))
            if events[-1].tool_call_id not in calls:
                state.rebuild_view()
        return cached_view(state)

    ConversationState.view = property(view)


def keep_message_through_a_crash():
    """A message is logged before the state that leads to it is saved. After a crash between the two, no run would start."""
    create = ConversationState.create

    def unanswered(state):
        message = None
        for index in reversed(range(len(state.events))):
            event = state.events[index]
            if isinstance(event, ConversationStateUpdateEvent):
                if event.key == "execution_status":
                    return message if event.value == "idle" else None
            elif message or not isinstance(event, MessageEvent) or event.source != "user":
                return None
            else:
                message = event

    def creating(*args, **kwargs):
        state = create(*args, **kwargs)
        if state.execution_status in ("finished", "stuck") and (message := unanswered(state)):
            with state:
                state.leaf_event_id = state.last_user_message_id = message.id
                state.head_is_empty = False
                state.execution_status = ConversationExecutionStatus.IDLE
            state.rebuild_view()
        return state

    ConversationState.create = staticmethod(creating)


def let_condenser_follow():
    """A condenser follows a switch of model or key only if its LLM equals the agent's, and it never streams."""
    follow = LocalConversation._condenser_for_switched_llm

    def following(conversation, current, new):
        own = getattr(conversation.agent.condenser, "llm", current)
        return follow(conversation, current.model_copy(update={"stream": own.stream}), new)

    LocalConversation._condenser_for_switched_llm = following


def count_costs_after_a_switch():
    """A model that is switched to would send no usage, and before the agent has loaded it would not even be counted."""
    switch = LocalConversation.switch_llm

    def switching(conversation, llm):
        report = conversation.agent.llm.telemetry._stats_update_callback
        conversation.llm_registry.subscribe(conversation._state.stats.register_llm)
        switch(conversation, llm)
        for each in conversation.agent.get_all_llms():
            each.telemetry.set_stats_update_callback(report)

    LocalConversation.switch_llm = switching


def restart_dead_agents():
    """Once its ACP program has died, a conversation would fail at every turn until the server restarts."""
    astep = ACPAgent.astep

    async def stepping(agent, *args, **kwargs):
        process = getattr(agent, "_process", None)
        if process is not None and process.returncode is not None:
            agent._restart_session_on_next_turn = True
        return await astep(agent, *args, **kwargs)

    ACPAgent.astep = stepping


def report_despite_full_disk():
    """Reading the state saves it too. On a full disk that fails, and no client would hear that a run has ended."""
    snapshot = EventService._create_state_update_event_sync

    def reporting(service):
        try:
            return snapshot(service)
        except OSError:
            return ConversationStateUpdateEvent.from_conversation_state(service._conversation._state)

    EventService._create_state_update_event_sync = reporting


def leave_commands_to_the_agent():
    """Invoking a skill would run each !`command` in its text, under an approval that names only the skill."""
    execute._execute_inline_command = lambda command, *_, **__: f"[Run `{command}` to get what belongs here.]"


def keep_addons_disabled():
    """Listing what is installed rewrites its record. A request that read it just then would enable everything."""
    lock, load, open_session = threading.RLock(), InstallationMetadata.load_from_dir, InstallationMetadata.open

    @contextlib.contextmanager
    def opening(*args, **kwargs):
        with lock, open_session(*args, **kwargs) as session:
            yield session

    def loading(folder):
        with lock:
            return load(folder)

    InstallationMetadata.open, InstallationMetadata.load_from_dir = staticmethod(opening), staticmethod(loading)


leave_folders_alone()
keep_addons_disabled()
leave_commands_to_the_agent()
# Settings can ask for a version that lacks what these correct.
if hasattr(LocalConversation, "_condenser_for_switched_llm"):
    let_condenser_follow()
    count_costs_after_a_switch()
if isinstance(getattr(ConversationState, "view", None), property):
    keep_calls_with_their_results()
if "head_is_empty" in ConversationState.model_fields:
    keep_message_through_a_crash()
if "_restart_session_on_next_turn" in ACPAgent.__private_attributes__:
    restart_dead_agents()
if hasattr(EventService, "_create_state_update_event_sync"):
    report_despite_full_disk()
if __name__ == "__main__":
    main()
