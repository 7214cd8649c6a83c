-- Decides and charges the entries of limit/request, whose header describes the keys, the arguments and the reply.
-- @include include/envelope
-- @include include/values
-- @include limit/include/arguments
-- @include limit/include/block
-- @include limit/include/limits
-- @include limit/include/line
-- @include limit/include/reservations

local ARGUMENTS_BEFORE_PERMITS = 4

-- Reads what the entries are decided by. For each limit, `charged` is what this call takes. `spoken_for` is that and
-- what is wanted by those who stay in line, as far as they came before the entry that is being decided.
local function open_request(keys, arguments, now)
  local limits, at = read_limits(keys, arguments, now)
  local request = {
    limits = limits, first_entry = at + 1, own_field = arguments[at], call_id = string.match(keys[#keys], '[^:]*$'),
    reservations_key = keys[#keys - 2], line_key = keys[#keys - 1],
    blocked_for = block_left(redis.call('GET', keys[block_index(arguments)]), now),
    charged = {}, spoken_for = {}, reservations = {}, last_lapse = 0, other_lists = {}, last_arrival = 0,
  }
  for index = 1, #limits do
    request.charged[index], request.spoken_for[index] = 0, 0
  end
  if request.own_field ~= '' then
    request.other_lists, request.lapsed_lists, request.has_room = read_line(request.line_key, request.own_field, now)
  end
  return request
end

local function add_amounts(sums, amounts)
  for index = 1, #sums do
    sums[index] = sums[index] + amounts[index]
  end
end

-- Returns the record of the entry's reservation, or '' if it makes none.
local function grant_entry(request, entry, amounts, lifetime, now)
  add_amounts(request.charged, amounts)
  add_amounts(request.spoken_for, amounts)
  if lifetime == 0 then
    return ''
  end
  local record = format_reservation(request.call_id .. '.' .. entry, request.limits, amounts)
  append(request.reservations, digits(now + lifetime), record)
  request.last_lapse = math.max(request.last_lapse, now + lifetime)
  return record
end

-- Returns the waiter's verdict. That of a client's first waiter says when the client asks again.
local function keep_in_line(request, arguments, amounts, verdict, patience, now)
  if not request.own_list then
    -- At the end of a block or a window, all clients would wake together.
    local wait, algorithm = wait_of(verdict), verdict > 0 and limit_settings(arguments, verdict % MOST_LIMITS + 1)
    if algorithm ~= TOKEN_BUCKET and algorithm ~= SLIDING_WINDOW then
      verdict = with_longer_wait(verdict, math.min(head_start_of_others(request.other_lists, wait), patience - wait))
    end
    request.own_list = new_list(now + wait_of(verdict))
  end
  add_to_list(request.own_list, request.last_arrival, amounts)
  add_amounts(request.spoken_for, amounts)
  return verdict
end

-- Returns the reply, and writes nothing.
local function decide_request(request, arguments, now)
  local limits, reply = request.limits, {OK, now, NOTHING_CHARGED}
  for _, limit in ipairs(limits) do
    append(reply, limit.free, 0)
  end

  for entry = request.first_entry, #arguments, ARGUMENTS_BEFORE_PERMITS + #limits do
    local arrival, waited = arguments[entry] + 0, arguments[entry + 1] + 0
    local patience, lifetime = arguments[entry + 2] + 0, arguments[entry + 3] + 0
    request.last_arrival = math.max(request.last_arrival, arrival > 0 and arrival or now - waited)
    add_earlier_waiters(request.spoken_for, request.other_lists, request.last_arrival)

    local amounts, verdict = {}, ALLOWED
    for index = 1, #limits do
      amounts[index] = arguments[entry + ARGUMENTS_BEFORE_PERMITS + index - 1] + 0
      verdict = math.max(verdict, verdict_of_limit(limits, index, request.spoken_for[index] + amounts[index]))
    end
    verdict = with_block(verdict, request.blocked_for)

    if verdict == ALLOWED then
      reply[3] = CHARGED
      append(reply, verdict, 0, grant_entry(request, entry, amounts, lifetime, now))
    elseif wait_of(verdict) <= patience then
      append(reply, keep_in_line(request, arguments, amounts, verdict, patience, now), request.last_arrival, '')
    else
      append(reply, verdict, 0, '')
    end
  end

  for index, limit in ipairs(limits) do
    reply[2 * index + 3] = time_until_unused(limit, request.charged[index])
  end
  return reply
end

local function write_request(request, now)
  for index, limit in ipairs(request.limits) do
    if request.charged[index] > 0 then
      limit.charge(request.charged[index])
    end
  end
  if request.reservations[1] then
    add_reservations(request.reservations_key, request.reservations, request.last_lapse, now)
  end
  if request.own_field ~= '' then
    write_line(request.line_key, request.own_field, request.has_room and request.own_list, request.lapsed_lists, now)
  end
end
