-- Decides what becomes of a new message that names a batch, or whose id may be taken in ways that only an upgraded
-- queue knows. The extra `on_duplicate` of its heading has its policy, unless that is to keep the first.
--
-- Unlike the rest of a send, this writes as it goes, since each step may change what the next message meets. Each path
-- starts with a write that a full server refuses.
-- @include include/values
-- @include queue/include/batch_record
-- @include queue/include/endings
-- @include queue/include/held
-- @include queue/include/messages
-- @include queue/include/new_message
-- @include queue/include/queue
-- @include queue/include/record
-- @include queue/include/send_answers
-- @include queue/include/unique_ids
local POLICY_REPLACE = 'replace'
local POLICY_RUN_AGAIN = 'again'

local function count_live(queue)
  return redis.call('ZCARD', queue.due) + redis.call('ZCARD', queue.taken)
end

-- Returns the message that has an id, with its `state`. One that has expired is ended first, which may release another.
local function find_owner(queue, additions, id)
  local owner = read_message_by_id(queue, id)
  if not owner then
    return nil
  end
  local state, has_just_expired = state_of(queue, owner)
  if not has_just_expired then
    owner.state = state
    return owner
  end
  local live = count_live(queue)
  save_last_number(queue)
  end_message(queue, owner, state == DEAD and ENDED_DEAD or ENDED_EXPIRED)
  expire_if_empty(queue)
  additions.size = additions.size + count_live(queue) - live
  return find_owner(queue, additions, id)
end

-- Gives a message the number of the one that it replaces, and so its place among those that are due together.
local function take_place_of(queue, old, message, policy)
  message.number, old.replacement = old.number, message
  if policy == POLICY_REPLACE then
    start_time_to_live(queue, message, old.due + 0)
    message.due = old.due
  end
  save_last_number(queue)
  if extra(message, 'batch') then
    join_batch(queue, message)
  end
end

-- Applies a policy, where the id's owner is waiting or in flight. Returns the send's answer.
local function meet_owner(queue, owner, message, policy)
  local held = read_held(queue, owner)
  -- A consumer whose visibility timeout has run out may yet acknowledge. Only a replacement rules that out.
  local is_claimed = owner.claim ~= NO_CLAIM and owner.claim ~= NO_CLAIM_WAS_DUE
  if not held and (owner.state == IN_FLIGHT or is_claimed and policy == POLICY_RUN_AGAIN) then
    message.number = digits(next_number(queue))
    if extra(message, 'batch') then
      join_batch(queue, message)
    end
    hold_behind(queue, owner, message)
    return RUNS_NEXT
  elseif policy == POLICY_RUN_AGAIN then
    return DUPLICATE
  end

  take_place_of(queue, held or owner, message, policy)
  if held then
    report_ending(queue, held, ENDED_CANCELLED)
    hold_behind(queue, owner, message)
  else
    end_message(queue, owner, ENDED_CANCELLED)
    message.keeps_place =
      owner.keeps_place and policy == POLICY_REPLACE and extra(owner, 'group') == extra(message, 'group')
    store_messages(queue, {message})
  end
  return REPLACED
end

-- Takes a new message with its `body`. Returns the send's answer if that is settled. Otherwise the message is to be
-- added as any other is, and this returns nil and the dead letter that must give up its id, if there is one.
-- @seldom
local function screen_message(queue, additions, message)
  local policy, batch_name = extra(message, 'on_duplicate'), extra(message, 'batch')
  local batch = batch_name and read_batch(queue, batch_name)
  if additions.refusal == FULL_WITH_EXPIRED then
    return FULL_WITH_EXPIRED
  elseif batch_name and not (batch and batch.state == BATCH_OPEN) then
    return BATCH_CLOSED
  elseif message.id == '' then
    return nil
  elseif additions.ids[message.id] then
    return DUPLICATE
  elseif policy then
    -- Only a held message needs the fence. It is set in any case, so that an upgrade never depends on timing.
    set_extra(message, 'on_duplicate', nil)
    upgrade(queue)
  end

  local owner = find_owner(queue, additions, message.id)
  if not owner then
    return is_id_kept_taken(queue, message.id) and DUPLICATE or nil
  elseif owner.state ~= DEAD then
    return policy and meet_owner(queue, owner, message, policy) or DUPLICATE
  elseif (policy or has_expired(owner.expires, queue.millis)) and not is_id_kept_taken(queue, message.id) then
    return nil, owner
  end
  return DUPLICATE
end
