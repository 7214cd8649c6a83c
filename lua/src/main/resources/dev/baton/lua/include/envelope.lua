-- The arguments that every script takes first, and the start of every reply. Times are microseconds on the server's
-- clock, unless a name says otherwise.
--
-- ARGV[1]  "<sent>[/<checked until>[@<node>]][ <section> <text>]...[ paused]"
--            sent           when the client believes that it sent the call
--            checked until  another call has just checked the texts, so they need no check before this time
--            node           the id of the Cluster's node that it has checked. Any other node checks them anyway
--            section, text  a section of INFO, and a text that it must contain, such as "server run_id:9f2e"
--            paused         the server may have forgotten leases, so no lock may be granted
-- ARGV[2]  the call's deadline
-- ARGV[3]  until when the call's receipt is kept, in milliseconds
--
-- A reply is a flat array that starts with a status and the time. A script's header gives the rest.

-- The statuses. With any but OK, the script has done nothing.
local OK = 0
local LATE = 1
-- The client's idea of the clock is ahead, so the deadline is later than its caller thinks.
local SENT_IN_FUTURE = 2
local UNEXPECTED_SERVER = 3

-- Indexes in ARGV.
local KEEP_UNTIL = 3
local FIRST_ARGUMENT = 4

-- How far the client's idea of the clock may be ahead: for the call to run, and for it to rely on an earlier check.
local CLOCK_TOLERANCE = 50e3
local CHECKED_CLOCK_TOLERANCE = 1e3

-- The length of any time from 2001 to 2286.
local TIME_DIGITS = 16

local function server_time()
  local time = redis.call('TIME')
  return time[1] * 1e6 + time[2]
end

-- It takes an eighth of the time of reading INFO.
local function is_named_node()
  return string.find(ARGV[1], tostring(redis.pcall('CLUSTER', 'MYID')), 1, true)
end

-- Returns the call's status. Any write but a release must answer with UNEXPECTED_SERVER if it gets that, even one that
-- has a receipt or may run late. The client takes any other answer as proof of the process, and spares its next calls
-- the check.
local function check_call(now)
  local sent = ARGV[1]
  if #sent == TIME_DIGITS then
    sent = sent + 0
  else
    local sent_text, checked_until, names_node = string.match(sent, '^(%-?%d+)/?(%d*)(@?)')
    sent = sent_text + 0
    -- A clock that shows less than the client expects may be another server's.
    if checked_until == '' or now >= checked_until + 0 or now + CHECKED_CLOCK_TOLERANCE < sent
      or names_node ~= '' and not is_named_node() then
      for section, text in string.gmatch(ARGV[1], ' (%a+) ([^ ]+)') do
        local info = redis.pcall('INFO', section)
        if type(info) ~= 'string' or not string.find(info, text, 1, true) then
          return UNEXPECTED_SERVER
        end
      end
    end
  end
  if now >= ARGV[2] + 0 then
    return LATE
  end
  return now + CLOCK_TOLERANCE < sent and SENT_IN_FUTURE or OK
end

local function grants_paused()
  return string.sub(ARGV[1], -7) == ' paused'
end

-- Returns the server process that the client expects, if it names one.
local function expected_run_id()
  return string.match(ARGV[1], 'run_id:(%S+)')
end
