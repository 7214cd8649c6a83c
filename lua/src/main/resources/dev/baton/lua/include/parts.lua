-- A combined batch: calls on several objects, in one run of a script. A *part* is what one object's calls would have
-- sent alone. The batch is right only on a server that has the whole keyspace, so it names its client's *proof* of
-- that, a key which `keyspace/prove` has written there.
--
-- KEYS   the keys of each part, the same number for each; the proof; the receipt, if there is one
-- ARGV   the envelope, whose deadline is the last of any part; the proof's text; the arguments that all parts share;
--        then for each part: how much sooner its own deadline is, how many arguments it has, and those
-- Reply  for each part, one of:
--          a count, and that many values   what the script for one object would give
--          PART_NOT_RUN                    it has done nothing, and the client sends it alone
--          PART_FAILED, an error's text    it has met the error that it would have met alone
--
-- An error of the whole script must mean that nothing was written. So whatever can fail for one part runs in a `pcall`.
-- @include include/envelope

-- More statuses. The server does not have the proof; or `keyspace/seal` has made sure that the batch never runs.
local NOT_PROVEN = 4
local SEALED = 5

local PART_NOT_RUN = -1
local PART_FAILED = -2

-- Indexes in ARGV.
local PROOF_TEXT = 4
local FIRST_SHARED_ARGUMENT = 5

local function has_proof(key)
  return redis.call('GET', key) == ARGV[PROOF_TEXT]
end

-- As `check_call`, for a combined batch.
local function check_parts(now, proof_key)
  local status = check_call(now)
  return (status == UNEXPECTED_SERVER or has_proof(proof_key)) and status or NOT_PROVEN
end

-- Returns how long it is until the last deadline.
local function time_left(now)
  return ARGV[2] - now
end

-- Takes the first argument of a part, and what `time_left` has returned.
local function part_is_late(sooner, left)
  return sooner + 0 >= left
end

-- Returns the indexes of the first and the last of a part's own arguments. The next part starts behind those.
local function part_arguments(arguments, start)
  local count = arguments[start + 1]
  return start + 2, start + 1 + count
end

local function add_part_not_run(reply)
  reply[#reply + 1] = PART_NOT_RUN
end

-- Takes what `pcall` has caught, which is a text or a table, depending on the server.
local function add_failed_part(reply, failure)
  reply[#reply + 1] = PART_FAILED
  reply[#reply + 1] = tostring(type(failure) == 'table' and failure.err or failure)
end

-- Takes what `pcall` has returned.
local function add_part_of_one_value(reply, ok, result)
  if ok then
    local size = #reply
    reply[size + 1] = 1
    reply[size + 2] = result
  else
    add_failed_part(reply, result)
  end
end
