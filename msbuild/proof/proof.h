#pragma once

const unsigned kThreadCount = 32;
