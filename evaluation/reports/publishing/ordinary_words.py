"""Words that are also people's names, or parts of them, in lower case."""

_ENGLISH = """
amber angel april arch archer art ash august autumn baker ball bang banks bar barber bass bath
bean bear beat bell berry best bill bird bishop black bliss block blue bob bond book booth bow
branch bright brook brooks brown buck bud burns bush but butler can cannon carol carpenter carter
case cash chance chase chat check cherry child chin chip christian chuck church clay clear cliff
close cook cross crystal dale dash dawn day days dean dear deep del den der destiny die don
done dot drew duke early earnest east eight english eve even expert fair faith fan far farmer field
fields fine first fish fisher five flag flint flower ford forest forward foster four fox frank free
french friend frost gates gay gene german glass gold golden good grace grant gray green grey ground
guest guy hall ham hang happy hard harmony hazel head heath her high hill him his holly home
honor hope house hug human hung hunt hunter iris ivy jack jade jay job joy judge june just key kind
king kit knight korean lake lamb lance land lane large last law light lily line link list little
long lord love low lucky major man many march mark marks marsh mason master mat max may mercy merry
miles mill miller mills min mine miss model moody moon more morning much name native new next nice
nick nine noble north not one page park parks pat patience pearl penny person pierce pilot pine
ping plant poor pope porter post power price prince rain ran ray read reader real red reed review
reviewer rice rich right ring river rob robin rock rod rose ruby run rush sage said sale same sang
score second see seven sharp shin short sing six skip sky small smart snow some son song soon south
speaker spring star still stone storm street strong student sue summer sun sung sunny swift tan
teacher team ten test tester than the third three tin ton top trial true try two unit user
van victor violet visitor von wade walker wall wan ward warren was waters way weeks well wells west
white will wills win winter wise wolf won wood woods word worker worth yang yes you young
"""
_KOREAN = """
가능 가람 가설 가요 가을 가정 가치 감정 강도 강조 거리 검수 겨울 결정 경기 경미 경우 경원 경주
경지 경호 고은 고운 고유 고정 공유 공정 관리 광주 교수 구름 구성 규정 근원 기대 기본 기수 기여
기원 기자 기재 기준 기호 나라 나래 나름 나리 나무 나비 나은 나이 노을 누리 다른 다름 다수 다양
다운 다음 단비 단어 대기 대상 대성 대신 대안 대원 대중 대한 대화 도구 도움 도전 동기 동시 동안
동의 동일 동화 마루 마리 마음 만세 명료 명시 명언 명예 명확 모두 무선 문서 문장 문제 문화 미리
미래 미소 미정 미지 미진 민간 민원 민주 바다 바람 바로 박사 반영 보기 보라 보람 보리 보수 보완
보은 보통 비교 사랑 상기 상대 상세 상수 상승 상식 상용 상위 상의 상이 상태 상호 새봄 샛별 서술
서식 서양 서예 서울 서정 선례 선명 선수 선언 선의 선정 선진 선택 선호 설명 성격 성경 성공 성능
성명 성문 성실 성인 성적 성향 세계 세기 세상 소리 소라 소망 소수 소요 소원 소유 소재 소정 소중
소진 수리 수상 수식 수영 수용 수정 수준 수지 수집 수치 수행 수호 순서 순수 순위 순진 슬기 승리
승인 시간 시기 시내 시민 시연 시원 시인 시정 신규 신뢰 신비 신원 신중 신호 아름 아이 안내 양식
양호 언어 여름 여유 여지 연구 연기 연수 연습 연장 연재 연주 영광 영구 영리 영문 영상 영어 영역
영웅 영원 영재 영주 영화 예비 예상 예시 예외 예의 예정 예지 오류 오해 완성 완전 요약 용기 용서
용어 용이 용인 우기 우리 우선 우수 우아 우연 우정 우주 우호 원래 원리 원문 원인 유리 유사 유연
유용 유의 유익 유일 유지 유형 유효 윤리 은유 은하 은혜 의견 의도 의미 의사 의지 이상 이슬 이유
이해 인기 인상 인성 인수 인식 인용 인재 인정 인지 인하 일반 일상 일치 자연 자유 자신 작성 장문
장미 장수 재기 재미 재수 재연 재원 재정 재현 전문 정답 정도 정리 정보 정상 정서 정석 정선 정성
정수 정식 정신 정원 정의 정인 정중 정지 정직 정치 정확 제시 제안 조사 조화 종료 종류 종일 종합
주관 주기 주목 주민 주석 주어 주연 주요 주의 주인 주장 주제 준비 준수 중간 중기 중립 중요 지도
지명 지문 지상 지성 지수 지시 지식 지연 지원 지은 지인 지적 지점 지정 지지 지침 지향 지혜 진리
진실 진심 진영 진위 진정 진주 진지 진행 진화 찬성 참고 창의 채점 철저 초록 최고 최선 최소 최신
최종 충실 태도 태양 판단 평가 평화 표현 하나 하늘 하루 학생 한결 한국 한글 한별 한자 해석 해설
행복 현상 현실 현장 현재 현지 형식 형태 혜성 호응 화자 확인 효과 효용 희망 강하다 고구마 고양이
관리자 검토자 도우미 문장력 연구원 연구자 오늘날 응답자 이미지 이상한 이야기 전문가 정상인 정확도
정확성 정확한 주관식 주인공 참가자 참여자 최우선 최우수 한가지 한국어 한국인
"""
WORDS = frozenset(f"{_ENGLISH} {_KOREAN}".split())
