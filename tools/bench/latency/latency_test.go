package main

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"mime/multipart"
	"net/http/httptest"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"natter/robot/audio/pcm"
	"natter/tools/standin/room"
)

func TestTheGatewayGivesOnlyTheWordsThatItWasSent(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	noise := func(samples, peak int) (sound []int16) {
		for range samples {
			sound = append(sound, int16(random.IntN(2*peak)-peak))
		}
		return sound
	}
	const second = pcm.Rate
	r := &remark{sound: slices.Concat(noise(second, 4000), noise(second/2, 50), noise(second, 4000))}
	ends := gaps(r.sound)
	if !slices.Equal(ends, []int{second, len(r.sound)}) {
		t.Fatalf("the gaps begin at %v", ends)
	}
	r.transcripts = []transcript{{ends[0], "I like."}, {ends[1], "I like green tea."}}
	for _, c := range []struct {
		upload []int16
		want   string
	}{
		{slices.Concat(noise(999, 50), r.sound), "I like green tea."},
		{r.sound[:second+2000], "I like."},
		{slices.Concat(r.sound[:second+2000], make([]int16, 2*second)), "I like."},
		{r.sound[second+2000:], "green tea."},
		{r.sound[:second/2], ""},
		{noise(3*second, 4000), ""},
	} {
		synctest.Test(t, func(t *testing.T) {
			var body bytes.Buffer
			form := multipart.NewWriter(&body)
			file, _ := form.CreateFormFile("file", "turn.wav")
			wav := pcm.EncodeWAV(c.upload)
			_, _ = file.Write(wav)
			form.Close()
			request, response, began := httptest.NewRequest("POST", "/", &body), httptest.NewRecorder(), time.Now()
			request.Header.Set("Content-Type", form.FormDataContentType())
			(&gateway{remark: r}).transcribe(response, request)
			var got struct{ Text string }
			if err := json.Unmarshal(response.Body.Bytes(), &got); err != nil || got.Text != c.want || time.Since(began) != toTranscribe {
				t.Errorf("got %q after %v, %v; want %q", got.Text, time.Since(began), err, c.want)
			}
		})
	}
}

func TestATurnIsJudgedByItsSoundsAndEndpoints(t *testing.T) {
	at := func(seconds ...int) (times []time.Duration) {
		for _, s := range seconds {
			times = append(times, time.Duration(s)*time.Second)
		}
		return times
	}
	for name, c := range map[string]struct {
		sounds, endpoints       []time.Duration
		gap                     time.Duration
		answered, split, cutOff bool
	}{
		"whole":           {at(5, 23), at(4, 21), 3 * time.Second, true, false, false},
		"split, but held": {at(23), at(15, 21), 3 * time.Second, true, true, false},
		"split late":      {at(23), at(21, 22), 3 * time.Second, true, true, false},
		"cut off":         {at(16, 22), at(15, 21), 2 * time.Second, true, true, true},
		"unanswered":      {at(5), nil, answerLimit, false, false, false},
	} {
		var sounds []room.Span
		for _, start := range c.sounds {
			sounds = append(sounds, room.Span{Start: start})
		}
		got := judge(room.Span{Start: 10 * time.Second, End: 20 * time.Second}, sounds, c.endpoints)
		if got.gap != c.gap || got.answered != c.answered || got.split != c.split || got.cutOff != c.cutOff {
			t.Errorf("%s: got %v, answered %t, split %t, cut off %t", name, got.gap, got.answered, got.split, got.cutOff)
		}
	}
}

func TestEachLimitCanBeMissed(t *testing.T) {
	row := func(gap time.Duration, splits, transcriptions int) *tally {
		return &tally{gaps: []time.Duration{gap}, turns: 10, splits: splits, transcriptions: transcriptions}
	}
	plain := row(time.Second, 2, 12)
	if missed := misses("here", row(700*time.Millisecond, 2, 18), plain); len(missed) != 0 {
		t.Errorf("at the limits: %q", missed)
	}
	if missed := misses("here", row(710*time.Millisecond, 3, 19), plain); len(missed) != 3 {
		t.Errorf("past the limits: %q", missed)
	}
	for gap, want := range map[time.Duration]int{1019 * time.Millisecond: 0, 1020 * time.Millisecond: 1} {
		if missed := slowedByJob(row(gap, 2, 12), plain); len(missed) != want {
			t.Errorf("with notes and tools, at %v: %q", gap, missed)
		}
	}
	if missed := misses("here", &tally{turns: 10}, plain); len(missed) != 1 {
		t.Errorf("with no gap to measure: %q", missed)
	}
}
