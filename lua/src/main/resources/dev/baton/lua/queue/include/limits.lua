-- The limits that are stored with a queue, so that every handle obeys the same: "attempts group_cap", with 0 for one
-- that no handle has set. A handle *declares* its own in the same form.
--
-- Limits with a cap on groups last until the queue is deleted, since a group's order rests on them. A limit on attempts
-- alone goes with the queue's last message. Version 0.1 does not read them, so they do not upgrade the queue.
-- @include include/values
-- @include queue/include/queue
local NO_LIMITS = '0 0'

local function parse_limits(text)
  local attempts, group_cap = string.match(text, '^(%d+) (%d+)$')
  return attempts + 0, group_cap + 0
end

local function store_limits(queue, attempts, group_cap)
  queue.most_attempts, queue.group_cap = attempts, group_cap
  redis.call('SET', queue.limits, string.format('%d %d', attempts, group_cap))
  if has_passing_limits(queue) and redis.call('HLEN', queue.records) <= 1 then
    expire_at(queue.limits, queue.now + EMPTY_QUEUE_LIFETIME)
  end
end

-- Stores a handle's limits. One that it does not set stays as it is.
local function replace_limits(queue, declared)
  local attempts, group_cap = parse_limits(declared)
  store_limits(queue, attempts > 0 and attempts or queue.most_attempts, group_cap > 0 and group_cap or queue.group_cap)
end

-- @seldom
local function add_missing_limits(queue, declared)
  local attempts, group_cap = parse_limits(declared)
  attempts = queue.most_attempts > 0 and queue.most_attempts or attempts
  group_cap = queue.group_cap > 0 and queue.group_cap or group_cap
  if attempts ~= queue.most_attempts or group_cap ~= queue.group_cap then
    store_limits(queue, attempts, group_cap)
  end
end

-- Stores those of a handle's limits that the queue does not have yet. One that it has stays as it is.
local function declare_limits(queue, declared)
  if declared ~= NO_LIMITS and declared ~= queue.limits_text then
    add_missing_limits(queue, declared)
  end
end

-- `otherwise` is the handle's own limit.
local function attempts_allowed(queue, otherwise)
  return queue.most_attempts > 0 and queue.most_attempts or otherwise + 0
end
